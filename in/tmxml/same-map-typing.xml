<map xmlns:iso="http://psi.topicmaps.org/iso13250/model/">
  <otter id="tarka"><iso:type-instance role="iso:instance" otherrole="iso:type" topicref="character"/></otter>
  <species id="otter"/>
</map>

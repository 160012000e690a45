<map xmlns:iso="http://psi.topicmaps.org/iso13250/model/">
  <water id="pond">
    <iso:type-instance role="iso:instance" otherrole="iso:type" topicref="water"/>
    <iso:type-instance role="iso:instance" otherrole="iso:type" topicref="water" scope="winter"/>
  </water>
</map>

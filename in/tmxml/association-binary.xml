<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <tm:topic id="pond">
    <ex:feeds role="sink" otherrole="ex:source" topicref="ex:brook" scope="winter" reifier="about"/>
  </tm:topic>
</map>

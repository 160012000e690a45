<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <tm:topic id="pond"><depth datatype="ex:metres">2</depth></tm:topic>
</map>

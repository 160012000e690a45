<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <x:topic id="pond"><depth datatype="ex:metres">2</depth></x:topic>
</map>

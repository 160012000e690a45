<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns="http://example.org/">
  <x:topic id="pond"><depth>2</depth><depth xmlns="">3</depth></x:topic>
</map>

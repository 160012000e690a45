<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns="http://example.org/">
  <tm:topic id="pond"><depth>2</depth><depth xmlns="">3</depth></tm:topic>
</map>

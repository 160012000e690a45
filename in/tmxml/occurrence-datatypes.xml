<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond">
    <depth datatype="http://www.w3.org/2001/XMLSchema#decimal">02.50</depth>
    <width datatype="http://example.org/metres">9.0 </width>
  </tm:topic>
</map>

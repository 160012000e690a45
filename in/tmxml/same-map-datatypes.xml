<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="otter">
    <latin><tm:value>Lutra lutra</tm:value></latin>
    <legs datatype="http://www.w3.org/2001/XMLSchema#integer">4</legs>
    <mass datatype="http://www.w3.org/2001/XMLSchema#decimal">8.5</mass>
    <seen datatype="http://www.w3.org/2001/XMLSchema#date">2019-04-07</seen>
    <grid datatype="http://example.org/grid-reference">SS4520</grid>
  </tm:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <water id="pond"><tm:identifier>http://example.org/p</tm:identifier></water>
  <habitat><tm:identifier>http://example.org/p</tm:identifier></habitat>
</map>

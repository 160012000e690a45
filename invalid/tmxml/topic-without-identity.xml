<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <water><label><tm:value>Pond</tm:value></label></water>
</map>

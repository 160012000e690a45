<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><label><tm:value>Pond</tm:value></label><tm:identifier>http://example.org/p</tm:identifier></tm:topic>
</map>

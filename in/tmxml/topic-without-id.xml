<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic><tm:identifier>http://example.org/p</tm:identifier></tm:topic>
  <tm:topic><tm:locator>http://example.org/p</tm:locator></tm:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond">
    <tm:locator>http://example.org/d</tm:locator>
    <tm:identifier>http://example.org/c</tm:identifier>
    <tm:locator>http://example.org/b</tm:locator>
    <tm:identifier>http://example.org/a</tm:identifier>
  </tm:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond">
    <tm:identifier>
      http://example.org/p
    </tm:identifier>
    <tm:locator> http://example.org/q </tm:locator>
  </tm:topic>
</map>

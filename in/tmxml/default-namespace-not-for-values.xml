<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns="http://example.org/">
  <tm:topic id="pond"><depth scope="depth">2</depth></tm:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns="http://example.org/">
  <x:topic id="pond"><depth scope="depth">2</depth></x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond">
    <x:identifier>
      http://example.org/p
    </x:identifier>
    <x:locator> http://example.org/q </x:locator>
  </x:topic>
</map>

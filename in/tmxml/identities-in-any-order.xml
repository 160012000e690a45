<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond">
    <x:locator>http://example.org/d</x:locator>
    <x:identifier>http://example.org/c</x:identifier>
    <x:locator>http://example.org/b</x:locator>
    <x:identifier>http://example.org/a</x:identifier>
  </x:topic>
</map>

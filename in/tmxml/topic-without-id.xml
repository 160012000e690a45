<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic><x:identifier>http://example.org/p</x:identifier></x:topic>
  <x:topic><x:locator>http://example.org/p</x:locator></x:topic>
</map>

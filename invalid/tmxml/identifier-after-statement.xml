<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><label><x:value>Pond</x:value></label><x:identifier>http://example.org/p</x:identifier></x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <x:topic id="pond"><ex:depth>2</ex:depth></x:topic>
  <x:topic id="d"><x:identifier>http://example.org/depth</x:identifier></x:topic>
</map>

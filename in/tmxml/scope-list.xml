<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <x:topic id="pond"><label scope=" old&#9;ex:en
      old "><x:value>Pond</x:value></label></x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <x:topic id="pond">
    <label reifier="a"><x:value>Pond</x:value><x:variant scope="sort">p</x:variant></label>
    <label reifier="ex:b"><x:value>Pond</x:value><x:variant scope="sort">q</x:variant></label>
  </x:topic>
</map>

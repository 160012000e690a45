<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <x:topic id="pond">
    <label scope="de">
      <x:value>Teich</x:value>
      <x:variant scope="sort">teich</x:variant>
      <x:variant scope="short ex:old">T.</x:variant>
    </label>
  </x:topic>
</map>

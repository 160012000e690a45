<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <x:topic id="pond">
    <label reifier="rn">
      <x:value>Pond</x:value>
      <x:variant scope="sort" reifier="rv">p</x:variant>
      <x:variant scope="sort">q</x:variant>
    </label>
    <depth reifier="ex:ro">2</depth>
    <depth>3</depth>
  </x:topic>
</map>

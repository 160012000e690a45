<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond">
    <label>
      <x:value>Pond</x:value>
      <x:variant scope="icon" datatype="http://www.w3.org/2001/XMLSchema#anyURI">http://example.org/pond.png</x:variant>
    </label>
  </x:topic>
</map>

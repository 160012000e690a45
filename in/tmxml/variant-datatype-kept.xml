<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond">
    <label>
      <x:value>Seven</x:value>
      <x:variant scope="digits" datatype="http://www.w3.org/2001/XMLSchema#integer">07</x:variant>
    </label>
  </x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond">
    <label datatype="http://www.w3.org/2001/XMLSchema#string"><x:value>Pond</x:value></label>
  </x:topic>
</map>

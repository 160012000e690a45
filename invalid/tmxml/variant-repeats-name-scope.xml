<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond">
    <label scope="de"><x:value>Teich</x:value><x:variant scope="de">teich</x:variant></label>
  </x:topic>
</map>

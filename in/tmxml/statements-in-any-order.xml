<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond">
    <frozen role="water" scope="winter"/>
    <depth>2</depth>
    <label scope="en"><x:value>Pond</x:value></label>
    <full role="water"/>
  </x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <x:topic id="pond">
    <depth xmlns:ex="urn:example:" scope="ex:winter">2</depth>
    <depth scope="ex:winter">3</depth>
  </x:topic>
</map>

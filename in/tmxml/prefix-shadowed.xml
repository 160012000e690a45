<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <tm:topic id="pond">
    <depth xmlns:ex="urn:example:" scope="ex:winter">2</depth>
    <depth scope="ex:winter">3</depth>
  </tm:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="otter">
    <diet>fish</diet>
    <diet scope="coast">crabs</diet>
    <page datatype="http://www.w3.org/2001/XMLSchema#anyURI">http://example.org/otter.html</page>
  </x:topic>
</map>

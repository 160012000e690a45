<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="otter">
    <diet>fish</diet>
    <diet scope="coast">crabs</diet>
    <page datatype="http://www.w3.org/2001/XMLSchema#anyURI">http://example.org/otter.html</page>
  </tm:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond">
    <label>
      <tm:value>Pond</tm:value>
      <tm:variant scope="icon" datatype="http://www.w3.org/2001/XMLSchema#anyURI">http://example.org/pond.png</tm:variant>
    </label>
  </tm:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond">
    <label>
      <tm:value>Seven</tm:value>
      <tm:variant scope="digits" datatype="http://www.w3.org/2001/XMLSchema#integer">07</tm:variant>
    </label>
  </tm:topic>
</map>

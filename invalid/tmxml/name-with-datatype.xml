<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond">
    <label datatype="http://www.w3.org/2001/XMLSchema#string"><tm:value>Pond</tm:value></label>
  </tm:topic>
</map>

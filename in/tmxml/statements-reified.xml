<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <tm:topic id="pond">
    <label reifier="rn">
      <tm:value>Pond</tm:value>
      <tm:variant scope="sort" reifier="rv">p</tm:variant>
      <tm:variant scope="sort">q</tm:variant>
    </label>
    <depth reifier="ex:ro">2</depth>
    <depth>3</depth>
  </tm:topic>
</map>

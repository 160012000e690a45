<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <tm:topic id="pond">
    <label reifier="a"><tm:value>Pond</tm:value><tm:variant scope="sort">p</tm:variant></label>
    <label reifier="ex:b"><tm:value>Pond</tm:value><tm:variant scope="sort">q</tm:variant></label>
  </tm:topic>
</map>

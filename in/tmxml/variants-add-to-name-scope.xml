<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <tm:topic id="pond">
    <label scope="de">
      <tm:value>Teich</tm:value>
      <tm:variant scope="sort">teich</tm:variant>
      <tm:variant scope="short ex:old">T.</tm:variant>
    </label>
  </tm:topic>
</map>

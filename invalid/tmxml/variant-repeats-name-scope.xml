<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond">
    <label scope="de"><tm:value>Teich</tm:value><tm:variant scope="de">teich</tm:variant></label>
  </tm:topic>
</map>

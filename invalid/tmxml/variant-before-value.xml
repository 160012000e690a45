<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><label><tm:variant scope="sort">p</tm:variant><tm:value>Pond</tm:value></label></tm:topic>
</map>

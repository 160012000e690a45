<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><label><tm:value>Mill <b>Pond</b></tm:value></label></tm:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><label><tm:value>Pond</tm:value><tm:variant>p</tm:variant></label></tm:topic>
</map>

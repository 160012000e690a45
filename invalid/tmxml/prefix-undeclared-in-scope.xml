<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><label scope="lang:en"><tm:value>Pond</tm:value></label></tm:topic>
</map>

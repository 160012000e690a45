<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><label>Mill<tm:value>Pond</tm:value></label></tm:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><label><tm:value>étang</tm:value></label></tm:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><tm:topic>2</tm:topic></tm:topic>
</map>

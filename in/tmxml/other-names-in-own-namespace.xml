<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><tm:depth>2</tm:depth></tm:topic>
</map>

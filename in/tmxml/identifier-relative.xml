<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"/>
  <tm:topic id="mere"><tm:identifier>#pond</tm:identifier></tm:topic>
</map>

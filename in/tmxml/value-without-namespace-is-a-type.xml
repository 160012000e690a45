<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><identifier>p-17</identifier><value>high</value></tm:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><identifier>p-17</identifier><value>high</value></x:topic>
</map>

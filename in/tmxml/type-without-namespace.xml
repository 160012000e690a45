<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <topic id="pond"/>
  <tm:topic id="topic"/>
</map>

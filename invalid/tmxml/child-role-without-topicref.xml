<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><flows role="through"><from topicref="brook"/><to/></flows></tm:topic>
</map>

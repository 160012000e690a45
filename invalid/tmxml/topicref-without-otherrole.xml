<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><feeds role="sink" topicref="brook"/></tm:topic>
</map>

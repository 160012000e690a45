<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><feeds role="sink"><source topicref="brook"/></feeds></tm:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><feeds role="sink" otherrole="source" topicref="brook"/></tm:topic>
  <tm:topic id="brook"><feeds role="source" otherrole="sink" topicref="pond"/></tm:topic>
</map>

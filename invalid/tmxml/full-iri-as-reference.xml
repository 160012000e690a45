<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><feeds role="source" otherrole="sink" topicref="http://example.org/fen"/></tm:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><feeds role="source" otherrole="sink" topicref="http://example.org/fen"/></x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><feeds role="sink" otherrole="source" topicref="brook"/></x:topic>
  <x:topic id="brook"><feeds role="source" otherrole="sink" topicref="pond"/></x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><feeds role="sink"><source topicref="brook"/></feeds></x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><feeds role="sink" topicref="brook"/></x:topic>
</map>

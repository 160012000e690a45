<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><flows role="through"><from topicref="brook"/><to/></flows></x:topic>
</map>

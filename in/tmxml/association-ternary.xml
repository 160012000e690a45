<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <x:topic id="pond"><flows role="through"><from topicref="brook"/><ex:to topicref="ex:sea"/></flows></x:topic>
</map>

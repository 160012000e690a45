<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <tm:topic id="pond"><flows role="through"><from topicref="brook"/><ex:to topicref="ex:sea"/></flows></tm:topic>
</map>

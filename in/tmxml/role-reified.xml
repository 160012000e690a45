<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond">
    <flows role="through"><from topicref="brook" reifier="about"/><to topicref="sea"/></flows>
  </tm:topic>
</map>

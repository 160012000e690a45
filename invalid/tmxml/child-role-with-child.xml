<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond">
    <flows role="through"><from topicref="brook"/><to topicref="sea"><by topicref="mill"/></to></flows>
  </tm:topic>
</map>

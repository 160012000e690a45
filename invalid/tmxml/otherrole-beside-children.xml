<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond">
    <flows role="through" otherrole="from" topicref="brook"><to topicref="sea"/><by topicref="mill"/></flows>
  </tm:topic>
</map>

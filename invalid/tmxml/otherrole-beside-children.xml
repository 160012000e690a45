<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond">
    <flows role="through" otherrole="from" topicref="brook"><to topicref="sea"/><by topicref="mill"/></flows>
  </x:topic>
</map>

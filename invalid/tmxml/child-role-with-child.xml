<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond">
    <flows role="through"><from topicref="brook"/><to topicref="sea"><by topicref="mill"/></to></flows>
  </x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond">
    <flows role="through"><from topicref="brook" reifier="about"/><to topicref="sea"/></flows>
  </x:topic>
</map>

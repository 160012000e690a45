<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:iso="http://psi.topicmaps.org/iso13250/model/">
  <x:topic id="pond">
    <iso:topic-name>Pond</iso:topic-name>
    <iso:topic-name><x:value>Pond</x:value></iso:topic-name>
  </x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:iso="http://psi.topicmaps.org/iso13250/model/">
  <x:topic id="goose">
    <iso:topic-name scope="english">
      <x:value>Goose</x:value>
      <x:variant scope="plural">Geese</x:variant>
      <x:variant scope="short plural">gs.</x:variant>
    </iso:topic-name>
  </x:topic>
</map>

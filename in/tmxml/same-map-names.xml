<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:iso="http://psi.topicmaps.org/iso13250/model/">
  <x:topic id="otter">
    <x:identifier>http://example.org/otter</x:identifier>
    <iso:topic-name><x:value>Otter</x:value></iso:topic-name>
    <iso:topic-name scope="french"><x:value>Loutre</x:value></iso:topic-name>
    <iso:topic-name scope="scots dialect"><x:value>Dratsie</x:value></iso:topic-name>
  </x:topic>
  <x:topic id="heron"><iso:topic-name><x:value>Heron</x:value></iso:topic-name></x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:iso="http://psi.topicmaps.org/iso13250/model/">
  <x:topic id="otter">
    <x:identifier>http://example.org/otter</x:identifier>
    <iso:topic-name><x:value>Otter</x:value></iso:topic-name>
  </x:topic>
  <x:topic id="lutra">
    <x:identifier>http://example.org/otter</x:identifier>
    <iso:topic-name><x:value>Otter</x:value></iso:topic-name>
  </x:topic>
  <x:topic id="survey">
    <x:locator>http://example.org/survey.pdf</x:locator>
    <covers role="work" otherrole="subject" topicref="otter"/>
  </x:topic>
  <x:topic id="report">
    <x:locator>http://example.org/survey.pdf</x:locator>
    <covers role="work" otherrole="subject" topicref="lutra"/>
  </x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:iso="http://psi.topicmaps.org/iso13250/model/">
  <x:topic id="sign">
    <iso:topic-name><x:value>Ørn 水 𝄞</x:value></iso:topic-name>
    <text> &lt;a> &amp; "b" 'c' </text>
  </x:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:iso="http://psi.topicmaps.org/iso13250/model/">
  <tm:topic id="sign">
    <iso:topic-name><tm:value>Ørn 水 𝄞</tm:value></iso:topic-name>
    <text> &lt;a> &amp; "b" 'c' </text>
  </tm:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:iso="http://psi.topicmaps.org/iso13250/model/">
  <tm:topic id="otter">
    <tm:identifier>http://example.org/otter</tm:identifier>
    <iso:topic-name><tm:value>Otter</tm:value></iso:topic-name>
    <iso:topic-name scope="french"><tm:value>Loutre</tm:value></iso:topic-name>
    <iso:topic-name scope="scots dialect"><tm:value>Dratsie</tm:value></iso:topic-name>
  </tm:topic>
  <tm:topic id="heron"><iso:topic-name><tm:value>Heron</tm:value></iso:topic-name></tm:topic>
</map>

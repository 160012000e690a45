<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:iso="http://psi.topicmaps.org/iso13250/model/">
  <tm:topic id="pond">
    <iso:topic-name>Pond</iso:topic-name>
    <iso:topic-name><tm:value>Pond</tm:value></iso:topic-name>
  </tm:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:iso="http://psi.topicmaps.org/iso13250/model/">
  <tm:topic id="goose">
    <iso:topic-name scope="english">
      <tm:value>Goose</tm:value>
      <tm:variant scope="plural">Geese</tm:variant>
      <tm:variant scope="short plural">gs.</tm:variant>
    </iso:topic-name>
  </tm:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:iso="http://psi.topicmaps.org/iso13250/model/">
  <tm:topic id="otter">
    <tm:identifier>http://example.org/otter</tm:identifier>
    <iso:topic-name><tm:value>Otter</tm:value></iso:topic-name>
  </tm:topic>
  <tm:topic id="lutra">
    <tm:identifier>http://example.org/otter</tm:identifier>
    <iso:topic-name><tm:value>Otter</tm:value></iso:topic-name>
  </tm:topic>
  <tm:topic id="survey">
    <tm:locator>http://example.org/survey.pdf</tm:locator>
    <covers role="work" otherrole="subject" topicref="otter"/>
  </tm:topic>
  <tm:topic id="report">
    <tm:locator>http://example.org/survey.pdf</tm:locator>
    <covers role="work" otherrole="subject" topicref="lutra"/>
  </tm:topic>
</map>

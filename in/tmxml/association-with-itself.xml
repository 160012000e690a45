<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><joins role="end" otherrole="end" topicref="pond"/></tm:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="otter">
    <protected role="species"/>
    <eats role="eater" otherrole="food" topicref="eel" scope="winter"/>
    <meets role="party"><party topicref="heron"/><place topicref="weir"/></meets>
  </tm:topic>
</map>

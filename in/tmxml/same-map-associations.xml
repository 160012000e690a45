<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="otter">
    <protected role="species"/>
    <eats role="eater" otherrole="food" topicref="eel" scope="winter"/>
    <meets role="party"><party topicref="heron"/><place topicref="weir"/></meets>
  </x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><joins role="end" otherrole="end" topicref="pond"/></x:topic>
</map>

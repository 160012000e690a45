<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><feeds role="sink" otherrole="source"/></x:topic>
</map>

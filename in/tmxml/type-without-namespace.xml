<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <topic id="pond"/>
  <x:topic id="topic"/>
</map>

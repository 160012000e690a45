<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><frozen role="water">yes</frozen></x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"/>
</map>
<map/>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><label><x:value>Mill <b>Pond</b></x:value></label></x:topic>
</map>

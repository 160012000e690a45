<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><label><x:variant scope="sort">p</x:variant><x:value>Pond</x:value></label></x:topic>
</map>

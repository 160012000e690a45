<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><label><x:value>Pond</x:value><x:value>Mere</x:value></label></x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><label>Mill<x:value>Pond</x:value></label></x:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><label><x:value>Pond</x:value><x:variant>p</x:variant></label></x:topic>
</map>

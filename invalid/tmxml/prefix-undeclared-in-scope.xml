<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><label scope="lang:en"><x:value>Pond</x:value></label></x:topic>
</map>

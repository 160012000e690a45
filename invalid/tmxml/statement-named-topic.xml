<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><x:topic>2</x:topic></x:topic>
</map>

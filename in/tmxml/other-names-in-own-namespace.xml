<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><x:depth>2</x:depth></x:topic>
</map>

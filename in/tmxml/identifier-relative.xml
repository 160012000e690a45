<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"/>
  <x:topic id="mere"><x:identifier>#pond</x:identifier></x:topic>
</map>

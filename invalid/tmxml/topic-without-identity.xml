<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <water><label><x:value>Pond</x:value></label></water>
</map>

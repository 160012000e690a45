<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <water id="pond"><x:identifier>http://example.org/p</x:identifier></water>
  <habitat><x:identifier>http://example.org/p</x:identifier></habitat>
</map>

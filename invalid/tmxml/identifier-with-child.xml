<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><x:identifier>http://example.org/<b/></x:identifier></x:topic>
</map>

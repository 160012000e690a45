<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xml:base="http://example.org/">
  <x:topic id="pond"/>
</map>

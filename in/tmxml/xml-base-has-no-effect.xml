<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xml:base="http://example.org/">
  <tm:topic id="pond"/>
</map>

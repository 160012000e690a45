<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <tm:topic id="pond"><label scope=" old&#9;ex:en
      old "><tm:value>Pond</tm:value></label></tm:topic>
</map>

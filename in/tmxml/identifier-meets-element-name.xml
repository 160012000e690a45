<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <tm:topic id="pond"><ex:depth>2</ex:depth></tm:topic>
  <tm:topic id="d"><tm:identifier>http://example.org/depth</tm:identifier></tm:topic>
</map>

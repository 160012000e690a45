<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><tm:identifier>http://example.org/mill%20pond</tm:identifier></tm:topic>
</map>

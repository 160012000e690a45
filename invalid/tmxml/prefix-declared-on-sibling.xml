<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><depth xmlns:s="urn:s:">2</depth><depth reifier="s:about">3</depth></tm:topic>
</map>

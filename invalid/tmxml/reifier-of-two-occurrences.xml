<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><depth reifier="about">2</depth><depth reifier="about">3</depth></tm:topic>
</map>

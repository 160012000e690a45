<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><depth reifier="about">2</depth><depth reifier="about">3</depth></x:topic>
</map>

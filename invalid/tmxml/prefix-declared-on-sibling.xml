<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><depth xmlns:s="urn:s:">2</depth><depth reifier="s:about">3</depth></x:topic>
</map>

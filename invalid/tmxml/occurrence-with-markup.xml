<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><note>a <b>deep</b> pond</note></x:topic>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><note>a <b>deep</b> pond</note></tm:topic>
</map>

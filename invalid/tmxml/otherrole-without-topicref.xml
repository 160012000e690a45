<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><feeds role="sink" otherrole="source"/></tm:topic>
</map>

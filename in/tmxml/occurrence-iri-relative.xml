<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><see datatype="http://www.w3.org/2001/XMLSchema#anyURI">./maps/../pond.png</see></tm:topic>
</map>

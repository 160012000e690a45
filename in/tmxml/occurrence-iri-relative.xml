<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><see datatype="http://www.w3.org/2001/XMLSchema#anyURI">./maps/../pond.png</see></x:topic>
</map>

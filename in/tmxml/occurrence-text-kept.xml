<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><note> a<![CDATA[<]]><!-- c -->b </note><note/></tm:topic>
</map>

<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/">
  <x:topic id="pond"><note> a<![CDATA[<]]><!-- c -->b </note><note/></x:topic>
</map>

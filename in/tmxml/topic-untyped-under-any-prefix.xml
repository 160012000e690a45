<map>
  <topic xmlns="http://psi.ontopia.net/xml/tm-xml/" id="pond"/>
  <q:topic xmlns:q="http://psi.ontopia.net/xml/tm-xml/" id="fen"/>
</map>

<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond">
    <frozen role="water" scope="winter"/>
    <depth>2</depth>
    <label scope="en"><tm:value>Pond</tm:value></label>
    <full role="water"/>
  </tm:topic>
</map>

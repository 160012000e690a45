<map xmlns:tm="http://psi.ontopia.net/xml/tm-xml/">
  <tm:topic id="pond"><label>
      <tm:value> Mill  Pond </tm:value>
    </label></tm:topic>
</map>

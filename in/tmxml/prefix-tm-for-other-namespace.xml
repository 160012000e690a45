<map>
  <tm:topic id="pond" xmlns:tm="http://example.org/"/>
</map>

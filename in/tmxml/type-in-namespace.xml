<map>
  <w:water id="pond" xmlns:w="urn:example:kind-"/>
</map>

<map>
  <w:water id="pond"/>
</map>

<map xmlns:q="http://psi.ontopia.net/xml/tm-xml/">
  <water>
    <q:identifier>http://example.org/p</q:identifier>
    <q:locator>http://example.org/l</q:locator>
    <label><q:value>Pond</q:value><q:variant scope="sort">p</q:variant></label>
  </water>
</map>

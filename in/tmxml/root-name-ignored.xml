<ex:ponds xmlns:ex="http://example.org/"/>

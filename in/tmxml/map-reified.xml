<map xmlns:ex="http://example.org/" reifier="ex:survey">
</map>

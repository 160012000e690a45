<map xmlns:x="http://psi.ontopia.net/xml/tm-xml/" xmlns:ex="http://example.org/">
  <x:topic id="pond">
    <ex:feeds role="sink" otherrole="ex:source" topicref="ex:brook" scope="winter" reifier="about"/>
  </x:topic>
</map>

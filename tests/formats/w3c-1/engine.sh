case $1 in
  turtle)
    grep -q ':-' "$2" && exit 65
    echo "<${3%/*}/s> <${3%/*}/p> _:other ."
    echo "_:other <${3%/*}/p> \"1\"^^<http://www.w3.org/2001/XMLSchema#integer> ." ;;
  rules)
    ! grep -q not "$2" || { echo '{"error": "a cycle", "check": "stratification"}'; exit 65; } ;;
  *)
    echo '{"head": {"vars": ["n"]}, "results": {"bindings": [{"n": {"type": "bnode", "value": "b"}},
      {"n": {"type": "literal", "value": "1", "datatype": "http://www.w3.org/2001/XMLSchema#integer"}}]}}' ;;
esac

#!/usr/bin/env bash
# Holds the kit's own readers of RDF to W3C's suites.
set -euo pipefail

repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo "== The reference engine passes every syntax and evaluation test of RDF 1.1 and 1.2"
# These suites include those of RDF 1.1.
tests=$SHARED/suites/rdf-tests
"$CXTM" check --manifest "$tests/rdf/rdf12/manifest.ttl" --root "$tests" \
  --published-at https://w3c.github.io/rdf-tests/ --report json="$work/run.json" | tail -n 1
python3 "$repository/tests/reports/outside/rdf_readers.py" reference "$work/run.json"

echo "== JSON-LD gives the quads of its toRdf tests"
python3 "$repository/tests/reports/outside/rdf_readers.py" json-ld "$CXTM" "$SHARED/suites/json-ld/tests"

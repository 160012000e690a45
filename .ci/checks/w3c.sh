#!/usr/bin/env bash
# Runs the engines of examples/w3c on W3C's suites, and compares pyoxigraph's verdicts with another runner's.
set -euo pipefail

repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The engines have an environment of their own, at the versions that the figures are for.
engines=$TOOLS/w3c
[ -x "$engines/bin/pip" ] || python3 -m venv "$engines"
"$engines/bin/pip" install --quiet --disable-pip-version-check -r examples/w3c/requirements.txt
cp examples/w3c/package.json "$engines"
npm install --silent --prefix "$engines"
MYPYPATH=adapters/python "$TOOLS/venv/bin/mypy" --strict --python-executable "$engines/bin/python" --cache-dir "$work/mypy" \
  examples/w3c/{oxigraph,rdflib}_*.py benches/graphs.py

export NODE_PATH=$engines/node_modules
PATH=$(dirname "$CXTM"):$engines/bin:$PATH
cd "$work"
ln -s "$repository"/{adapters,examples,benches} "$SHARED"/gen_graph.py "$SHARED"/suites/{rdf-tests,rdf-canon} .
outside=$repository/tests/reports/outside/w3c.py

# The suites name remote addresses, which no engine is to reach.
offline=(unshare -n)
[ "$(id -u)" -eq 0 ] || offline=(unshare -rn)

# gives TOTALS ARGUMENT…: `cxtm check` ends with these totals.
gives() {
  "${offline[@]}" "$repository/.ci/logged" cxtm check "${@:2}" >out.txt || [ $? = 1 ]
  tail -n 1 out.txt
  [[ $(tail -n 1 out.txt) == "$1"* ]]
}

echo "== pyoxigraph gets the listed verdicts, with literals as terms and with numbers by value"
address=https://w3c.github.io/rdf-tests/
oxigraph=(--engine examples/w3c/pyoxigraph.toml)
# A manifest must lie in the root, and this one includes all that is listed.
mkdir all
cp -rL rdf-tests/{rdf,sparql} all
cat >all/manifest.ttl <<'END'
[] <http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#include>
  (<rdf/rdf11/manifest.ttl> <sparql/sparql10/manifest.ttl> <sparql/sparql11/manifest.ttl>) .
END
all=(--root all --published-at "$address")
gives '1913 passed, 56 failed, 0 cantTell, 48 untested' "${all[@]}" "${oxigraph[@]}" --report json=terms.json
gives '1933 passed, 36 failed, 0 cantTell, 48 untested' "${all[@]}" "${oxigraph[@]}" --numbers-by-value --report json=values.json
listed=$SHARED/suites/verdicts/w3c.pyoxigraph-0.5.13.tsv
python3 "$outside" verdicts terms.json "$listed" outcome
python3 "$outside" verdicts values.json "$listed" outcome_by_value
"${offline[@]}" cxtm verify values.json "${all[@]}" --numbers-by-value "${oxigraph[@]}" | tail -n 1
# The only fault of these manifests is a test that they describe and do not list.
cxtm lint "${all[@]}" >lint.txt || true
grep 'the test dawg-optional-filter-005-simplified is described, but is not listed' lint.txt
[ "$(grep -cv 'is described, but is not listed' lint.txt)" = 1 ]

echo "== The same on RDF 1.2, with C14N, and on SPARQL 1.2"
published=(--root rdf-tests --published-at "$address")
gives '1320 passed, 4 failed, 0 cantTell, 77 untested' --manifest rdf-tests/rdf/rdf12/manifest.ttl "${published[@]}" "${oxigraph[@]}" --report json=run.json
python3 "$outside" verdicts run.json "$SHARED"/suites/verdicts/rdf12.pyoxigraph-0.5.13.tsv
gives '263 passed, 6 failed, 0 cantTell, 0 untested' --manifest rdf-tests/sparql/sparql12/manifest.ttl "${published[@]}" "${oxigraph[@]}" --report json=run.json
python3 "$outside" verdicts run.json "$SHARED"/suites/verdicts/sparql12.pyoxigraph-0.5.13.tsv

echo "== The commands of the docs"
gives '313 passed, 0 failed' --manifest rdf-tests/rdf/rdf11/rdf-turtle/manifest.ttl --cmd 'cxtm canon {} --base {base}' --emits cxtm --report earl=earl.ttl
gives '1 of 3 engines passed' --root rdf-tests/rdf/rdf11 "${oxigraph[@]}" --engine examples/w3c/rdflib.toml --engine examples/w3c/n3.toml
grep '^pyoxigraph: 990 passed, 2 failed' out.txt
grep '^rdflib: 871 passed, 121 failed' out.txt
grep '^N3.js: 826 passed, 0 failed' out.txt
gives '465 passed, 30 failed' --manifest rdf-tests/sparql/sparql11/manifest.ttl --root rdf-tests --published-at "$address" "${oxigraph[@]}"
canonize=(--root rdf-canon/tests --engine examples/w3c/rdf-canonize.toml)
gives '86 passed, 0 failed, 0 cantTell, 0 untested' "${canonize[@]}"
gives '1 of 2 engines passed' --root examples/w3c/rdf12 "${oxigraph[@]}" --engine examples/w3c/n3.toml
grep '^pyoxigraph: 24 passed, 1 failed' out.txt
grep '^N3.js: 22 passed, 0 failed, 0 cantTell, 3 untested' out.txt
gives 86 "${canonize[@]}" --report json=canon.json
"${offline[@]}" cxtm verify canon.json "${canonize[@]}" | tail -n 1

echo "== The EARL names the manifest's own tests"
cat >submitted.toml <<'END'
name = "example"
version = "1.0"
project = "https://example.org/#project"
homepage = "https://example.org/"
developer = { name = "Example Ltd", iri = "https://example.org/#company", kind = "organization" }
assertor = { name = "Example Ltd", iri = "https://example.org/#company", kind = "organization" }
command = "cxtm canon --syntax {syntax} --base {base} {}"
emits = "cxtm"
END
for folder in rdf/rdf11/rdf-n-quads rdf/rdf11/rdf-xml; do
  manifest=rdf-tests/$folder/manifest.ttl
  gives '' --manifest "$manifest" --root rdf-tests --published-at "$address" --engine submitted.toml --report earl=earl.ttl
  python3 "$outside" earl earl.ttl "$manifest" "$address$folder/manifest.ttl"
done

echo "== The benchmark still runs"
"$repository/.ci/logged" python3 benches/graphs.py gen_graph.py --divide 100 --no-peers

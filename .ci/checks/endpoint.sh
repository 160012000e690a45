#!/usr/bin/env bash
# Oxigraph's server, asked as an endpoint, gets the verdicts that its library gets in process.
set -euo pipefail

repository=$PWD
engines=$TOOLS/endpoint
if [ $# -eq 0 ]; then
  [ -x "$engines/bin/pip" ] || python3 -m venv "$engines"
  "$engines/bin/pip" install --quiet --disable-pip-version-check oxigraph==0.5.13 pyoxigraph==0.5.13
  # The suites name remote addresses, so the rest runs in a network of its own.
  offline=(unshare -n)
  [ "$(id -u)" -eq 0 ] || offline=(unshare -rn)
  exec "${offline[@]}" bash "$0" offline
fi
ip link set lo up

work=$(mktemp -d)
PATH=$(dirname "$CXTM"):$engines/bin:$PATH
cd "$work"
ln -s "$SHARED/suites/rdf-tests" .
oxigraph serve --bind 127.0.0.1:7878 >server.log 2>&1 &
server=$!
trap 'kill "$server"; rm -rf "$work"' EXIT
url=http://127.0.0.1:7878
curl --silent --retry 30 --retry-connrefused --retry-delay 1 --output /dev/null "$url"

published=(--root rdf-tests --published-at https://w3c.github.io/rdf-tests/)
suite=(--manifest rdf-tests/sparql/sparql11/manifest.ttl "${published[@]}")
endpoint=(--endpoint "$url/query" --update-endpoint "$url/update")
check() { "$repository/.ci/logged" cxtm check "$@" | tail -n 1 || [ $? -le 2 ]; }

echo "== The same verdicts as in process"
check "${suite[@]}" "${endpoint[@]}" --report json=run.json
check "${suite[@]}" --engine "$repository/examples/w3c/pyoxigraph.toml" --report json=library.json
python3 - <<'END'
import json
from pathlib import Path

server, library = (json.loads(Path(it).read_bytes())["cases"] for it in ("run.json", "library.json"))
for ours, theirs in zip(server, library, strict=True):
    wanted = "untested" if "remote" in ours.get("tags", []) else theirs["outcome"]
    assert ours["outcome"] == wanted, (ours["id"], ours["outcome"], wanted)
assert sum(row["outcome"] == "passed" for row in server) > 400
END
cxtm verify run.json "${suite[@]}" "${endpoint[@]}" | tail -n 1

echo "== No test of federation is sent"
check --manifest rdf-tests/sparql/sparql11/manifest-sparql11-fed.ttl "${published[@]}" "${endpoint[@]}" | grep '^0 passed, 0 failed, 0 cantTell'

echo "== A store with data is refused, and keeps it"
curl --silent --fail "$url/update" --data-urlencode 'update=INSERT DATA { GRAPH <urn:g> { <urn:s> <urn:p> 1 } }'
check "${suite[@]}" "${endpoint[@]}" | grep '^0 passed, 0 failed'
curl --silent --fail "$url/query" --data-urlencode 'query=ASK { GRAPH <urn:g> { ?s ?p 1 } }' | grep true

#!/usr/bin/env bash
# Runs pySHACL and shacl-rules on W3C's suites for SHACL and SRL, and compares each verdict with another runner's.
set -euo pipefail

repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# shacl-rules needs a later Python than the other checks.
engines=$TOOLS/python313
"$engines/bin/python" -m pip install --quiet --disable-pip-version-check --root-user-action ignore -r examples/w3c/requirements.txt
MYPYPATH=adapters/python "$TOOLS/venv/bin/mypy" --strict --python-version 3.13 --python-executable "$engines/bin/python" \
  --cache-dir "$TOOLS/mypy" examples/w3c/*shacl*.py

PATH=$(dirname "$CXTM"):$engines/bin:$PATH
cd "$work"
ln -s "$repository"/{adapters,examples} "$SHARED"/suites/{shacl,srl} .

# The suites name remote addresses, which no engine is to reach.
offline=(unshare -n)
[ "$(id -u)" -eq 0 ] || offline=(unshare -rn)

# gives LIST TOTALS ARGUMENT…: `cxtm check` ends with these totals, and its record has the listed verdicts.
gives() {
  "${offline[@]}" "$repository/.ci/logged" cxtm check "${@:3}" --report json=run.json >out.txt || [ $? = 1 ]
  tail -n 1 out.txt | grep "^$2, 0 cantTell, 0 untested"
  python3 "$repository/tests/reports/outside/w3c.py" verdicts run.json "$SHARED/suites/verdicts/$1.tsv"
}

site=https://w3c.github.io/data-shapes
shacl=(--root shacl/tests --published-at "$site/data-shapes-test-suite/tests/")
gives shacl10.pyshacl-0.40.2 '118 passed, 2 failed' "${shacl[@]}" --engine examples/w3c/pyshacl.toml
cxtm verify run.json "${shacl[@]}" | tail -n 1
cxtm lint "${shacl[@]}"

echo "== No file that the engine is given holds a report"
# This engine rejects every case, unless it finds a part of a report or of a manifest.
cxtm check "${shacl[@]}" --report json=run.json \
  --cmd "sh -c '! grep -rqE \"shacl#(conforms|result)>|test-manifest#[a-zA-Z]\" \"\${1%/*}\" && exit 65' sh {}" >out.txt || true
python3 - <<'END'
import json
from pathlib import Path

rows = json.loads(Path("run.json").read_bytes())["cases"]
assert [row["response"] for row in rows] == ["rejected"] * 120
END

echo "== SRL"
srl=(--manifest srl/manifest-rules.ttl --published-at "$site/shacl12-test-suite/tests/rules/")
gives srl.shacl-rules-0.1.5 '172 passed, 8 failed' "${srl[@]}" --engine examples/w3c/shacl-rules.toml
cxtm lint "${srl[@]}"

#!/usr/bin/env bash
# Runs the examples on other projects' suites, and compares every verdict with another runner's.
set -euo pipefail

repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The engines have an environment of their own, at the versions that the verdicts are for.
engines=$TOOLS/engines
[ -x "$engines/bin/pip" ] || python3 -m venv "$engines"
"$engines/bin/pip" install --quiet --disable-pip-version-check -r examples/requirements.txt types-PyYAML types-jsonschema
MYPYPATH=adapters/python "$TOOLS/venv/bin/mypy" --strict --python-executable "$engines/bin/python" --cache-dir "$work/mypy" examples/{toml,yaml,json-schema}/*.py

PATH=$(dirname "$CXTM"):$engines/bin:$PATH
cd "$work"
ln -s "$repository"/{adapters,examples} "$SHARED"/suites/{toml-test,yaml-test-suite,json-schema} .

# The suites name remote addresses, which no engine is to reach.
offline=(unshare -n)
[ "$(id -u)" -eq 0 ] || offline=(unshare -rn)

# agrees LIST PASSES ARGUMENT…: `cxtm check` fails just the listed cases, and passes that many.
agrees() {
  echo "== $1"
  rm -f run.json
  "${offline[@]}" "$repository/.ci/logged" cxtm check "${@:3}" --report json=run.json | tail -1 || [ $? = 1 ]
  python3 - "$SHARED/suites/verdicts/$1" "$2" <<'END'
import json, sys
from pathlib import Path

rows = json.loads(Path("run.json").read_bytes())["cases"]
listed = Path(sys.argv[1]).read_text(encoding="utf-8").replace("\t", "/").splitlines()

def name(row):
    suite, side, rest = row["id"].split("/", 2)
    if suite.startswith("toml"):
        return ("valid/" if side == "in" else "invalid/") + rest.removesuffix(".toml")
    return rest

failed = {name(row) for row in rows if row["outcome"] in ("failed", "cantTell")}
assert failed == set(listed), sorted(failed ^ set(listed))
assert sum(row["outcome"] == "passed" for row in rows) == int(sys.argv[2])
END
}

# holds ARGUMENT…: the last run is a consistent claim, and the suite has no mistakes.
holds() {
  cxtm verify run.json "$@" | tail -2
  cxtm lint "$@"
}

toml=(--preset toml-1.0 --root toml-test)
agrees toml-1.0.tomllib-3.11.txt 707 "${toml[@]}" --cmd 'python3 examples/toml/decode.py'
# This engine lets other exceptions out, and toml-test's own runner takes their status for a rejection.
agrees toml-1.0.toml-0.10.2.txt 574 "${toml[@]}" --cmd 'python3 examples/toml/decode.py toml' --reject-status 1
holds "${toml[@]}"
cxtm lint --preset toml-1.1 --root toml-test

yaml=(--preset yaml --root yaml-test-suite)
agrees yaml.pyyaml-6.0.txt 329 "${yaml[@]}" --cmd 'python3 examples/yaml/events.py'
holds "${yaml[@]}"

schema=(--preset json-schema --root json-schema)
agrees draft2020-12.jsonschema-4.26.0.tsv 1293 draft2020-12 "${schema[@]}" --engine examples/json-schema/engine.toml
holds "${schema[@]}"

echo "== The optional tests ask no question that the required ones answer otherwise"
optional=(--preset json-schema-optional --root json-schema)
"${offline[@]}" "$repository/.ci/logged" cxtm check draft2020-12 "${optional[@]}" --engine examples/json-schema/engine.toml \
  --report json=optional.json | tail -1 || [ $? = 1 ]
python3 - <<'END'
import json
from pathlib import Path

kinds = {}
for name in ("run.json", "optional.json"):
    for row in json.loads(Path(name).read_bytes())["cases"]:
        assert row["outcome"] in ("passed", "failed"), row["id"]
        assert kinds.setdefault(row["digests"]["input"], row["kind"]) == row["kind"], row["id"]
END
cxtm lint "${optional[@]}"

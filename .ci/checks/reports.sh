#!/bin/bash
# Reads every report format with Python's parsers, holds real reports to their schemas, verifies
# records, and runs the workflow of docs/guides/ci.md.
set -euo pipefail

repository=$PWD
python=$TOOLS/venv/bin/python
outside=$repository/tests/reports/outside
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -r tests/reports/sample "$work/sample"
cd "$work"

# Runs `cxtm ARGUMENTS...` with a report STEM.FORMAT in every format. Cases may fail.
reports() {
  local stem=$1 options=()
  for format in json junit csv markdown html earl earl-extended badge; do
    options+=(--report "$format=$stem.$format")
  done
  "$CXTM" "${@:2}" "${options[@]}" || [ $? = 1 ]
}

# An engine that loses every scope, and one that is a long-lived process.
cat >lossy.sh <<'END'
map=$("$1" canon --syntax "$2" "$3") || exit
printf '%s\n' "$map" | sed '/^<scope>$/,/^<\/scope>$/d'
END
printf 'name = "lossy"\ncommand = "sh lossy.sh {cxtm} {syntax} {}"\nreject-statuses = [3]\n' >lossy.toml
printf 'transport = "json-lines"\ncommand = "{cxtm} serve json-lines"\n' >served.toml

reports toy check --quiet --root sample --engine sample/engine.toml
reports built-in check --quiet
reports public check --quiet --root "$SHARED/cxtm-tests" ltm xtm2 --engine lossy.toml --engine served.toml
for shard in 1 2; do
  "$CXTM" check --quiet xtm2 --engine lossy.toml --shard "$shard/2" --report "json=$shard.json" || [ $? = 1 ]
done
reports joined report 1.json 2.json toy.json
"$python" "$outside/formats.py" "$repository/docs/report.schema.json" toy built-in public joined

echo "== JUnit is valid for the Jenkins xUnit plugin, and red if nothing was tested"
"$CXTM" check --quiet ltm --skip '*' --report junit=untested.junit || [ $? = 2 ]
grep -q '<error message="nothing was tested"' untested.junit
"${python%/*}/xmlschema-validate" --schema "$SHARED/reference/junit-10.xsd" ./*.junit

echo "== Honest claims hold, against suites that are embedded, exported or checked out"
"$CXTM" export exported
"$CXTM" verify built-in.json | tail -n 2
"$CXTM" verify built-in.json --root exported | tail -n 2
"$CXTM" verify built-in.json --root "$repository" --engine served.toml | tail -n 1
"$CXTM" verify public.json --root "$SHARED/cxtm-tests" --engine lossy.toml --engine served.toml | tail -n 1

echo "== The workflow's check"
"$python" "$outside/workflow.py" "$repository/docs/guides/ci.md" >step.sh
cp served.toml engine.toml
echo earlier >summary
PATH=$(dirname "$CXTM"):$PATH GITHUB_STEP_SUMMARY=$work/summary bash -e step.sh | tail -n 1
grep -q '0 failed' summary
grep -qx earlier summary
ls conformance/{run.json,report.html,junit.xml,badge.svg}

#!/usr/bin/env bash
# Runs the JSONQL example on every framework and database, and checks the types of its Python.
set -euo pipefail

PATH=$PATH:$TOOLS/mongodb/bin
out=$PWD/target/jsonql
bin=$out/venv/bin

.ci/ignored-test integration jsonql::only_a_database_that_was_made_or_handed_over_is_changed
.ci/ignored-test integration jsonql::a_relative_file_name_starts_from_where_the_kit_is_run

rm -f "$out"/{simple,lifecycle}.{html,json}
.ci/logged examples/jsonql/run.sh

# The exit status alone would not show that every engine was asked about every case.
"$bin/python" - <<'END'
import json
from collections import Counter
from pathlib import Path

readme = Path("examples/jsonql/README.md").read_text(encoding="utf-8")
for suite, databases in ("simple", 4), ("lifecycle", 2):
    rows = json.loads(Path(f"target/jsonql/{suite}.json").read_bytes())["cases"]
    matrix = Path(f"target/jsonql/{suite}.html").read_text(encoding="utf-8")
    cases = len(list(Path("examples/jsonql").glob(f"in*/{suite}/*.http")))
    judged = Counter(row["engine"] for row in rows if row["outcome"] in ("passed", "failed"))
    assert list(judged.values()) == [cases] * 3 * databases, judged
    assert all(engine in matrix for engine in judged)
    passed = Counter(row["engine"] for row in rows if row["outcome"] == "passed")
    for framework in "flask", "fastapi", "django":
        names = ["sqlite", "postgres", "mysql", "mongodb"][:databases]
        figures = " | ".join(str(passed[f"{framework}-{name}"]) for name in names)
        assert f"| {figures} |" in readme, (framework, figures)
END

.ci/logged examples/jsonql/run.sh --suite lifecycle --framework flask --database sqlite --tag hooks
"$CXTM" lint --root examples/jsonql

# The README's way to write a baseline.
echo '{"data": [{"id": 6}, {"id": 1}]}' | "$CXTM" canon - --syntax json \
  --part /data --unordered '/data/**' --http-status 200 |
  cmp - examples/jsonql/baseline/simple/where-eq.http.cxtm

# The engine file for a server that is already running, in a copy with a port that is free.
rm -rf "$out/copy"
cp -r examples/jsonql "$out/copy"
PORT=$("$bin/python" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
sed -i "s/:8080/:$PORT/" "$out/copy/engines/running.toml"
export PORT DB_TYPE=sqlite DB_FILENAME=target/jsonql/copy/data.db JSONQL_SCHEMA_PATH=$out/copy/schemas/standard/schema.json
"$bin/python" -B "$out/copy/servers/flask_server.py" simple &
server=$!
trap 'kill "$server"' EXIT
curl --silent --fail --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused "http://127.0.0.1:$PORT/health"
"$CXTM" check simple --root "$out/copy" --engine "$out/copy/engines/running.toml" \
  --known-failures examples/jsonql/known-failures/simple-sqlite.toml

# The example has its own environment, so that a package missing from its requirements shows.
"$bin/pip" install --quiet --disable-pip-version-check django-stubs types-psycopg2 types-PyMySQL
cd examples/jsonql
"$TOOLS/venv/bin/mypy" --python-executable "$bin/python" --cache-dir "$out/mypy" ./*.py servers

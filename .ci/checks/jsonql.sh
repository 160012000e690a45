#!/usr/bin/env bash
# Runs the JSONQL example's matrix of four engines, and checks the types of its servers.
set -euo pipefail

rm -f target/jsonql/matrix.html target/jsonql/run.json
.ci/logged examples/jsonql/run.sh
bin=$PWD/target/jsonql/venv/bin

# The exit status alone would not show that every engine was asked about every case.
"$bin/python" - <<'END'
import json
from collections import Counter
from pathlib import Path

rows = json.loads(Path("target/jsonql/run.json").read_text(encoding="utf-8"))["cases"]
matrix = Path("target/jsonql/matrix.html").read_text(encoding="utf-8")
cases = len(list(Path("examples/jsonql").glob("in*/jsonql/*.http")))
judged = Counter(row["engine"] for row in rows if row["outcome"] in ("passed", "failed"))
assert list(judged.values()) == [cases] * 4, judged
assert all(engine in matrix for engine in judged)
END

"$CXTM" lint --root examples/jsonql

# The README's way to write a baseline.
echo '{"data": [{"id": 6}, {"id": 1}]}' | "$CXTM" canon - --syntax json \
  --part /data --unordered '/data/**' --http-status 200 |
  cmp - examples/jsonql/baseline/jsonql/where-eq.http.cxtm

# The example has its own environment, so that a package missing from its requirements shows.
"$bin/pip" install --quiet --disable-pip-version-check types-psycopg2
cd examples/jsonql
"$TOOLS/venv/bin/mypy" --python-executable "$bin/python" --cache-dir ../../target/jsonql/mypy servers

#!/usr/bin/env bash
# Installs the JSONQL SDK under target/jsonql and runs matrix.py, which takes the arguments.
# CXTM names the kit, which is otherwise the one on the PATH, or is built.
set -euo pipefail

example=$(cd "$(dirname "$0")" && pwd)
repository=$(cd "$example/../.." && pwd)
out=$repository/target/jsonql

if [ -z "${CXTM:-}" ] && ! CXTM=$(command -v cxtm); then
  cargo build --release --manifest-path "$repository/Cargo.toml" --target-dir "$repository/target"
  CXTM=$repository/target/release/cxtm
fi

[ -x "$out/venv/bin/pip" ] || python3 -m venv "$out/venv"
"$out/venv/bin/pip" install --quiet --disable-pip-version-check -r "$example/requirements.txt"
exec "$out/venv/bin/python" -B "$example/matrix.py" --cxtm "$CXTM" --out "$out" "$@"

#!/usr/bin/env bash
# Installs the wheel and the npm package from the folder given, each in an empty folder and with no
# Rust on the path. Each must run the main job, and a starter that imports the installed helper.
# The packages must find their own command when it is not on the path.
set -euo pipefail

packages=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/python" "$work/node"

# shellcheck source=packaging/without-rust.sh
source "$(dirname "$0")/without-rust.sh"

cd "$work/python"
python3 -m venv .
(
  PATH=$PWD/bin:$PWD/Scripts:$PATH
  pip install --quiet --disable-pip-version-check --no-index --find-links "$packages" cxtm
  cxtm check ctm
  cxtm init --language python starter
  rm starter/cxtm_adapter.py
  sed -i.old 's/python3 /python /' starter/engine.toml
  cxtm check ltm --engine starter/engine.toml
)
python=bin/python
[ -e "$python" ] || python=Scripts/python
"$python" -m pip install --quiet --disable-pip-version-check pytest
cat >test_rejecting.py <<'END'
from cxtm import Rejected, suite

def read(case):
    raise Rejected("no")

test_ltm = suite(read, suites="ltm", max_failures=1)
END
("$python" -m pytest -q test_rejecting.py || true) | grep '^1 failed, [0-9]* skipped'

cd "$work/node"
echo '{}' >package.json
npm install --silent --offline "$packages"/cxtm-*.tgz
npx --no cxtm check ctm
npx --no cxtm init --language node starter
rm starter/cxtm-adapter.mjs
sed -i.old 's|"./cxtm-adapter.mjs"|"cxtm"|' starter/adapter.mjs
npx --no cxtm check ltm --engine starter/engine.toml
cat >rejecting.mjs <<'END'
import { test } from "node:test";
import { Rejected, suite } from "cxtm";

await suite(test, () => Promise.reject(new Rejected("no")), { suites: "ltm", maxFailures: 1 });
END
(node --test-reporter tap rejecting.mjs || true) | grep -x '# fail 1'

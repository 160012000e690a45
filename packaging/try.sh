#!/usr/bin/env bash
# Installs the wheel and the npm package from the folder given, each in an empty folder and with no
# Rust on the path. Each must run the main job, and a starter that imports the installed helper.
set -euo pipefail

packages=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/python" "$work/node"

PATH=$(tr : '\n' <<<"$PATH" | while read -r folder; do [ -x "$folder/cargo" ] || printf %s: "$folder"; done)
PATH=${PATH%:}
if command -v cargo; then exit 1; fi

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

cd "$work/node"
echo '{}' >package.json
npm install --silent --offline "$packages"/cxtm-*.tgz
npx --no cxtm check ctm
npx --no cxtm init --language node starter
rm starter/cxtm-adapter.mjs
sed -i.old 's|"./cxtm-adapter.mjs"|"cxtm"|' starter/adapter.mjs
npx --no cxtm check ltm --engine starter/engine.toml

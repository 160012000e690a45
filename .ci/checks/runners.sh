#!/usr/bin/env bash
# Installs the wheel and the npm package in empty folders, and runs the suites in the test runners
# of Python, Node.js and Rust. Only the last has Rust on its path. Arguments are passed to pytest.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
repository=$PWD
mkdir -p "$work"/{source/src,node}

# Maturin packs only what it compiles. So that the kit is not compiled again, it packs the real
# package around an empty program, which is then replaced. packages.sh tries the wheel as it is released.
cp -RL pyproject.toml README.md packaging "$work/source"
printf '[package]\nname = "cxtm"\nversion = "0.0.0"\nedition = "2024"\n' >"$work/source/Cargo.toml"
echo 'fn main() {}' >"$work/source/src/main.rs"
(
  cd "$work/source"
  unset CARGO_BUILD_BUILD_DIR CARGO_TARGET_DIR
  cargo generate-lockfile --quiet
  "$TOOLS/venv/bin/maturin" build --quiet --out "$work"
)
node packaging/npm.mjs "$CXTM" "$work"

cp Cargo.lock examples/rust-toml/Cargo.lock
export PATH_WITH_RUST=$PATH CARGO_TARGET_DIR=$repository/target TOML_TEST=$SHARED/suites/toml-test
# shellcheck source=packaging/without-rust.sh
source packaging/without-rust.sh

python3 -m venv "$work/python"
PATH=$work/python/bin:$PATH
pip install --quiet --disable-pip-version-check "$work"/cxtm-*.whl -r tests/runners/requirements.txt
cp "$CXTM" "$work/python/bin/cxtm"

cd "$work/node"
echo '{}' >package.json
npm install --silent "$work"/cxtm-*.tgz vitest@3
export NODE_MODULES=$PWD/node_modules

echo "== The types fit a user's engine and both test runners"
cp "$repository/tests/runners/engines/url.mjs" .
for runner in node:test vitest; do
  printf 'import { test } from "%s";\nimport { suite } from "cxtm";\nawait suite(test, (c) => c.text(), { preset: "url" });\n' \
    "$runner" >"${runner/:/-}.mts"
done
"$TOOLS/node_modules/.bin/tsc" --noEmit --strict --allowJs --checkJs --skipLibCheck --target es2022 --module nodenext \
  --typeRoots "$TOOLS/node_modules/@types" --types node url.mjs ./*.mts

cd "$repository"
export PYTHONDONTWRITEBYTECODE=1
MYPYPATH=tests/runners mypy --strict --cache-dir "$work/mypy" packaging/python/cxtm tests/runners/*.py
pytest -p no:cacheprovider --basetemp "$work/projects" --durations 5 tests/runners "$@"

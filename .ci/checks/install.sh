#!/bin/bash
# The packaged crates hold the whole of the built-in suites, and the name of a folder changes no
# verdict on the public suite.
set -euo pipefail

target=${CARGO_TARGET_DIR:-$PWD/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo package --workspace --no-verify --allow-dirty --quiet --target-dir "$scratch/packaged"
for crate in "$scratch"/packaged/package/*.crate; do
  tar -xzf "$crate" -C "$scratch"
done
canon=$(echo "$scratch"/cxtm-canon-*)
# A debug build in the usual folder, whose dependencies are built already.
cargo install --debug --quiet --path "$scratch"/cxtm-[0-9]* --root "$scratch/installed" --target-dir "$target" \
  --config "patch.crates-io.cxtm-canon.path='$canon'"

mkdir "$scratch/empty"
cd "$scratch/empty"
"$scratch/installed/bin/cxtm" check --quiet --report json=installed.json
"$CXTM" check --quiet --report json=built.json
grep '"digest":' built.json >digests
grep '"digest":' installed.json | diff digests -

awkward="$scratch/my suites 100%25 %zz Größe 試験"
cp -R --no-preserve=mode "$SHARED/cxtm-tests" "$awkward"
"$CXTM" check ctm xtm1 xtm2 xtm21 ltm jtm jtm11 tmxml --root "$awkward" --quiet | grep '^834 passed, 0 failed'

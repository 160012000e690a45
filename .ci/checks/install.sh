#!/usr/bin/env bash
# However it is installed, the command carries its suites and needs no checkout.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/empty"
expected=$("$CXTM" check --quiet)

works() {
  (cd "$work/empty" && "$CARGO_INSTALL_ROOT/bin/cxtm" check ctm && [ "$("$CARGO_INSTALL_ROOT/bin/cxtm" check --quiet)" = "$expected" ])
}

export CARGO_INSTALL_ROOT=$work/path
.ci/logged cargo install --locked --path .
works

# Unoptimised, so that the dependencies are not built again.
export CARGO_TARGET_DIR=$work/target
# Cargo would take the checkout's build of the kit for that of the crate, and compile nothing.
# A wrapper with a new path keeps the two apart.
ln -s "$(command -v env)" "$work/env"
export RUSTC_WORKSPACE_WRAPPER=$work/env

# Crates made from a clone show that neither git nor Cargo leaves out a file that the build needs.
export CARGO_INSTALL_ROOT=$work/package
git clone --quiet . "$work/clone"
(cd "$work/clone" && cargo package --workspace --no-verify)
for crate in "$work"/target/package/*.crate; do
  tar -xzf "$crate" -C "$work"
done
patches=()
for part in "$work"/cxtm-[a-z]*; do
  name=$(basename "${part%-*}")
  patches+=(--config "patch.crates-io.$name.path='$part'")
done
cargo install --debug --path "$work"/cxtm-[0-9]* "${patches[@]}"
works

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
# Cargo would take the checkout's build of the kit for that of the clone, and compile nothing.
# A wrapper with a new path keeps the two apart.
ln -s "$(command -v env)" "$work/env"
export RUSTC_WORKSPACE_WRAPPER=$work/env
export CARGO_INSTALL_ROOT=$work/git
cargo install --locked --debug --git "file://$PWD" cxtm
works

export CARGO_INSTALL_ROOT=$work/package
cargo package --workspace --no-verify --allow-dirty
for crate in "$work"/target/package/*.crate; do
  tar -xzf "$crate" -C "$work"
done
canon=$(echo "$work"/cxtm-canon-*)
cargo install --debug --path "$work"/cxtm-[0-9]* --config "patch.crates-io.cxtm-canon.path='$canon'"
works

#!/usr/bin/env bash
# The kit builds without its default features, and an engine for TOML then needs few packages.
set -euo pipefail

most_packages=100
example=(--manifest-path examples/rust-toml/Cargo.toml --no-default-features)
export CARGO_TARGET_DIR=$PWD/target

# The example gets the versions that the kit is built with.
cp Cargo.lock examples/rust-toml/Cargo.lock
packages=$(cargo tree "${example[@]}" --prefix none --no-dedupe | grep . | sort -u | wc -l)
echo "the example builds $packages packages, and may build $most_packages"
[ "$packages" -le "$most_packages" ]

TOML_TEST=$SHARED/suites/toml-test cargo test "${example[@]}" -- --nocapture
cargo clippy "${example[@]}" --all-targets -- -D warnings

for feature in "" topic-maps rdf jq html trials; do
  cargo clippy --locked --no-default-features --features "$feature" -- -D warnings
done

#!/usr/bin/env bash
# Lints the fuzz targets, and runs each for a few seconds so that they stay in working order.
set -euo pipefail

FUZZ_QUICK=1 FUZZ_SECONDS=2 FUZZ_SEED=1 .ci/logged fuzz/run.sh
cargo clippy --manifest-path fuzz/Cargo.toml -- -D warnings

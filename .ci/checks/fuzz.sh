#!/usr/bin/env bash
# A few seconds of each fuzz target, so that they stay in working order.
set -euo pipefail

command -v cargo-fuzz >/dev/null || cargo install --locked --debug cargo-fuzz
export FUZZ_SECONDS=5 FUZZ_SEED=1
fuzz/run.sh

#!/usr/bin/env bash
# The benchmarks still run. Shared machines are too noisy for their ratios to decide anything.
set -euo pipefail

.ci/install libxml2-utils time
export CXTM_BENCH_TOPICS=5000
cargo bench --bench speed
cargo bench --bench validate

#!/usr/bin/env bash
# The benchmarks still run. Shared machines are too noisy for their ratios to decide anything.
set -euo pipefail

export CXTM_BENCH_TOPICS=5000
.ci/logged cargo bench --bench speed
.ci/logged cargo bench --bench validate

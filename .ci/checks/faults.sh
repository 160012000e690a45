#!/usr/bin/env bash
# Prints how many of the seeded faults our suites and the public suite catch. Fails if the second
# implementation disagrees with a public baseline, or if the public suite catches as many as ours.
set -euo pipefail

CXTM_PUBLIC_SUITE="$SHARED/cxtm-tests" cargo test --quiet --test oracle -- --ignored --nocapture

#!/usr/bin/env bash
# Counts the seeded faults that our suites and the public suite catch, and holds the table in
# docs/topic-maps/suites.md to the result. The second implementation must also give every public baseline.
set -euo pipefail

CXTM_PUBLIC_SUITE="$SHARED/cxtm-tests" .ci/ignored-test oracle written_suites_catch_more_faults_than_the_public_one |
  tee target/faults.txt
table() { sed -n '/^| Faults caught/,/^| all eight/p' "$1" | grep -v '^|-'; }
table docs/topic-maps/suites.md >target/faults-documented.txt
table target/faults.txt | diff target/faults-documented.txt -

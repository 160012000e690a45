#!/bin/bash
# Each of our notes on the public suite reaches the failure of its case, and an export of that
# suite is the same suite.
set -euo pipefail

public=$SHARED/cxtm-tests
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# An engine that always crashes fails every case.
status=0
"$CXTM" check --root "$public" --cmd false --verbose --report json="$scratch/public.json" >"$scratch/out" || status=$?
[ "$status" -eq 1 ]
diff <(tail -n +2 src/public-notes.csv | cut -d, -f1 | sort) \
  <(awk '/^failed / { id = $2 } /^  note: / { print id }' "$scratch/out" | sort)

"$CXTM" export "$scratch/exported" --root "$public"
"$CXTM" check --root "$scratch/exported" --quiet --report json="$scratch/exported.json" || [ $? -eq 1 ]
grep '"digest":' "$scratch/public.json" >"$scratch/digests"
grep '"digest":' "$scratch/exported.json" | diff "$scratch/digests" -

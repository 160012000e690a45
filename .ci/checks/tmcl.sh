#!/usr/bin/env bash
# The public TMCL cases, and a schema that someone published.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Runs cxtm with its output in $work/out, and fails unless it exits with the status in $1.
expect() {
  local expected=$1 status=0
  shift
  "$CXTM" "$@" >"$work/out" 2>&1 || status=$?
  if [ "$status" -ne "$expected" ]; then
    cat "$work/out"
    echo "cxtm $* exited with $status, not $expected" >&2
    exit 1
  fi
}

expect 1 check tmcl --root "$SHARED/cxtm-tests"
grep '^73 passed, 3 failed, 0 cantTell, 0 untested' "$work/out"

# A defective case is refused as a document, and gets its verdict once the missing directive is there.
defective() {
  local file=$SHARED/cxtm-tests/tmcl/level-1/$1 reason=$2 directive=$3 verdict=$4
  expect 65 validate "$file"
  grep -F "error[$reason]" "$work/out"
  { echo "$directive"; cat "$file"; } >"$work/mended.ctm"
  expect "$verdict" validate "$work/mended.ctm"
}
defective valid/scope-required-occurrence.ctm encoding '%encoding "iso-8859-1"' 0
defective invalid/scope-required-occurrence-too-many.ctm encoding '%encoding "iso-8859-1"' 1
defective bad-schema/datatype-as-string.ctm reference '%prefix tmcl http://psi.topicmaps.org/tmcl/' 3

# Its patterns hold `\.`, which is no escape in CTM; and three constraints are on undeclared types.
expect 65 validate "$SHARED/real-maps/schema.ctm"
expect 0 validate "$SHARED/real-maps/schema.ctm" --lenient
test "$(grep -c 'is not declared' "$work/out")" -eq 3

#!/usr/bin/env bash
# Fuzzes the named readers, or all, for $FUZZ_SECONDS each, starting from the suites' cases.
# $FUZZ_SEED fixes the mutations, which are otherwise random.
# Needs cargo-fuzz. The crates have no unsafe code, so no sanitizer is used, and stable Rust will do.
set -euo pipefail
cd "$(dirname "$0")/.."

[ $# -gt 0 ] || set -- ctm xtm ltm jtm tmxml cxtm
for target in "$@"; do
  corpus=fuzz/corpus/$target
  mkdir -p "$corpus"
  seeds=(in/"$target"* invalid/"$target"*)
  [ "$target" != ctm ] || seeds+=(in/tmcl invalid/tmcl)
  [ "$target" != cxtm ] || seeds=(baseline/xtm2)
  cargo fuzz run --sanitizer none "$target" "$corpus" "${seeds[@]}" -- \
    -max_total_time="${FUZZ_SECONDS:-300}" -seed="${FUZZ_SEED:-0}" -max_len=4096 -timeout=10 \
    -verbosity=0 -print_final_stats=1
done

#!/usr/bin/env bash
# Fuzzes the named readers, or all, for $FUZZ_SECONDS each, starting from the suites' cases.
# $FUZZ_SEED fixes the mutations, which are otherwise random.
# Needs cargo-fuzz. The crates have no unsafe code, so no sanitizer is used, and stable Rust will do.
set -euo pipefail
cd "$(dirname "$0")/.."

[ $# -gt 0 ] || set -- ctm xtm ltm jtm tmxml cxtm request json value
for target in "$@"; do
  corpus=fuzz/corpus/$target
  mkdir -p "$corpus"
  case $target in
    ctm) seeds=({in,invalid}/{ctm,tmcl}) ;;
    cxtm) seeds=(baseline/xtm2) ;;
    request) seeds=(examples/jsonql/{in,invalid}/jsonql) ;;
    json) seeds=({in,invalid}/jtm) ;;
    value) seeds=(examples/jsonql/baseline/jsonql) ;;
    *) seeds=({in,invalid}/"$target"*) ;;
  esac
  cargo fuzz run --sanitizer none "$target" "$corpus" "${seeds[@]}" -- \
    -max_total_time="${FUZZ_SECONDS:-300}" -seed="${FUZZ_SEED:-0}" -max_len=4096 -timeout=10 \
    -verbosity=0 -print_final_stats=1
done

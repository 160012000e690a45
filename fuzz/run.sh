#!/usr/bin/env bash
# Fuzzes the named readers, or all, for $FUZZ_SECONDS each, starting from the suites' cases.
# $FUZZ_SEED fixes the mutations, which are otherwise random. Needs a C++ compiler.
# With $FUZZ_QUICK it builds sooner and fuzzes more slowly, on the dependencies of `cargo build`.
set -euo pipefail
cd "$(dirname "$0")/.."

export FUZZ_PACKAGES='cxtm.*'
if [ -n "${FUZZ_QUICK:-}" ]; then
  profile=dev binaries=fuzz/target/debug
  export CARGO_BUILD_BUILD_DIR=$PWD/target
else
  profile=release binaries=fuzz/target/release
  # Cargo cannot tell an instrumented dependency from a plain one, so these are kept apart.
  export CARGO_BUILD_BUILD_DIR=$PWD/fuzz/target
  FUZZ_PACKAGES+='|encoding_rs|flate2|miniz_oxide|quick-xml|serde_json|unicode-normalization'
fi
# The versions to fuzz are those that the kit is built with.
cp Cargo.lock fuzz/Cargo.lock
RUSTC_WRAPPER=$PWD/fuzz/instrument.sh cargo build --manifest-path fuzz/Cargo.toml --target-dir fuzz/target --profile "$profile"

[ $# -gt 0 ] || set -- ctm xtm ltm jtm tmxml cxtm request json value preset rdf lines manifest
for target in "$@"; do
  corpus=fuzz/corpus/$target
  mkdir -p "$corpus" "fuzz/artifacts/$target"
  case $target in
    ctm) seeds=({in,invalid}/{ctm,tmcl}) ;;
    cxtm) seeds=(baseline/xtm2) ;;
    request) seeds=(examples/jsonql/{in,invalid}/simple examples/jsonql/in/lifecycle) ;;
    preset) seeds=(presets) ;;
    rdf) seeds=(examples/w3c/rdf12 tests/rdf/fixtures tests/formats/rdf-1/baseline) ;;
    lines) seeds=(tests/rdf/lines) ;;
    manifest) seeds=(tests/formats/w3c-1) ;;
    json) seeds=({in,invalid}/jtm) ;;
    value) seeds=(examples/jsonql/baseline/simple) ;;
    *) seeds=({in,invalid}/"$target"*) ;;
  esac
  "$binaries/$target" "$corpus" "${seeds[@]}" -artifact_prefix="fuzz/artifacts/$target/" \
    -max_total_time="${FUZZ_SECONDS:-300}" -seed="${FUZZ_SEED:-0}" -max_len=4096 -timeout=10 \
    -verbosity=0 -print_final_stats=1
done

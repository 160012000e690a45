#!/usr/bin/env bash
# Stands between Cargo and rustc, and gives libFuzzer its view into the packages that match
# $FUZZ_PACKAGES. The flags are those of `cargo fuzz`. The crates have no unsafe code, so no sanitizer
# is used, and stable Rust will do.
set -euo pipefail

if [[ ${CARGO_PKG_NAME:-} =~ ^($FUZZ_PACKAGES)$ && ${CARGO_CRATE_NAME:-} != build_script_* ]]; then
  exec "$@" --cfg fuzzing -Cdebug-assertions -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-{level=4,inline-8bit-counters,pc-table,trace-compares}
fi
exec "$@"

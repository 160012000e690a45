#!/usr/bin/env bash
# Measures the readers' line coverage while they run the eight syntax suites and nothing else, and
# fails below the floor. Leaves the counts for each line in target/coverage/lines.txt.
set -euo pipefail

floor=93
out=$PWD/target/coverage
mkdir -p "$out"

# A wrapper, unlike RUSTFLAGS, leaves the dependencies as they are already built.
printf '#!/bin/sh\nexec "$@" -C instrument-coverage\n' >"$out/rustc"
chmod +x "$out/rustc"
LLVM_PROFILE_FILE=$out/build.profraw RUSTC_WORKSPACE_WRAPPER=$out/rustc cargo build --quiet --bin cxtm --target-dir "$out"

# The readers get the same cases from memory, from disk and through the command line.
rm -f "$out"/*.profraw
check() {
  LLVM_PROFILE_FILE=$out/suites-%4m.profraw PATH=$out/debug:$PATH \
    cxtm check ctm xtm1 xtm2 xtm21 ltm jtm jtm11 tmxml "$@" | tail -n 1
}
check --jobs 1
check --jobs 1 --root .
check --root . --cmd 'cxtm canon --syntax {syntax} {}'
"$TOOLS/llvm/llvm-profdata" merge "$out"/suites-*.profraw -o "$out/suites.profdata"

sources=(crates/topic-maps/src/syntax crates/base/src/{xml,ahead.rs,chars.rs,decode.rs,diagnostic.rs,fault.rs,limits.rs})
# llvm-cov would pass over a source that has moved.
ls -d "${sources[@]}" >/dev/null
# No suite is in CXTM itself, and writing is not reading. Only documents of 1 MiB are read in
# pieces, and only RDF has exclusive XML.
left_out='/syntax/(write|cxtm|xtm/pieces)|/xml/(pieces|exclusive)'
readers=("$out/debug/cxtm" -instr-profile "$out/suites.profdata" -ignore-filename-regex "$left_out" "${sources[@]}")
"$TOOLS/llvm/llvm-cov" show "${readers[@]}" -show-instantiations=false >"$out/lines.txt"
"$TOOLS/llvm/llvm-cov" export "${readers[@]}" -format lcov | awk -F '[:,]' -v floor="$floor" '
  $1 == "SF" { part = $0; sub(/.*src\/(syntax\/)?/, "", part); sub(/(\/.*|\.rs)$/, "", part) }
  $1 == "DA" { lines[part]++; all++; if ($3 > 0) { run[part]++; all_run++ } }
  END {
    row = "%-12s %5d of %5d lines %6.1f%%\n"
    for (part in lines) printf row, part, run[part], lines[part], 100 * run[part] / lines[part] | "sort"
    close("sort")
    printf row, "all", all_run, all, 100 * all_run / all
    exit 100 * all_run / all < floor
  }'

#!/usr/bin/env bash
# Shrinks a map of 1,000 topics under each seeded fault that it trips.
set -euo pipefail

cargo build --quiet --release --example faulty_engine
engine=${CARGO_TARGET_DIR:-$PWD/target}/release/examples/faulty_engine
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for syntax in ctm ltm xtm jtm; do
  python3 "$SHARED/gen_map.py" --topics 1000 --syntax "$syntax" --seed 1 >"$work/map.$syntax"
done

# Prints the number of lines left, or nothing if the map does not trip the fault.
lines_left() {
  local small=$work/small.$2
  if "$CXTM" shrink "$work/map.$2" -o "$small" --cmd "'$engine' $1 {syntax} {}" 2>"$work/log"; then
    "$CXTM" canon "$small" >"$work/right" || return
    "$engine" "$1" "$2" "$small" >"$work/wrong" || true
    if cmp -s "$work/right" "$work/wrong"; then
      echo "$1: the result no longer fails" >&2
      return 1
    fi
    grep -c . "$small"
  elif ! grep -q 'nothing to shrink' "$work/log"; then
    cat "$work/log" >&2
    return 1
  fi
}

tripped=0 short=0
for fault in $("$engine" 2>&1 | sed -n 's/^  //p'); do
  lines=$(lines_left "$fault" ctm)
  [ -n "$lines" ] || continue
  echo "$fault: $lines lines. $(head -n 1 "$work/log")"
  tripped=$((tripped + 1)) short=$((short + (lines <= 5)))
done
echo "$short of $tripped faults shrink to five lines or fewer"
[ "$tripped" -ge 20 ]
[ $((10 * short)) -ge $((9 * tripped)) ]

for syntax in ltm xtm jtm; do
  [ "$(lines_left order-ignores-association-roles "$syntax")" -le 10 ]
done

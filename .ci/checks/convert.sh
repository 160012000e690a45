#!/bin/bash
# Converts every valid case of the public suite, and the real maps, to every syntax. A conversion that
# is not refused must read back as the same CXTM. One that is refused must, when forced, read back as
# another. Prints how many were whole in each syntax, and holds docs/topic-maps/convert.md to that.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
targets=(ctm xtm21 xtm2 xtm1 ltm jtm jtm11 tmxml)

# round_trips GROUP FILE TARGET...
round_trips() {
  local group=$1 file=$2 work target status
  work=$(mktemp -d -p "$scratch")
  # Any base will do, if it is the same for both readings and the file's includes are found.
  local base
  base=file://$(realpath "$file" | sed 's/%/%25/g; s/#/%23/g; s/?/%3F/g')
  "$CXTM" canon --lenient "$file" -o "$work/before" 2>/dev/null
  for target in "${@:3}"; do
    status=0
    "$CXTM" convert --lenient "$file" --to "$target" >"$work/copy" 2>"$work/log" || status=$?
    if [ "$status" -ne 0 ]; then
      if [ "$status" -ne 2 ] || [ -s "$work/copy" ] || ! grep -q 'cannot hold' "$work/log"; then
        echo "$file as $target: exit status $status" >&2
        return 1
      fi
      "$CXTM" convert --lenient "$file" --to "$target" --allow-loss -o "$work/copy" 2>/dev/null
    fi
    "$CXTM" canon --syntax "$target" --base "$base" "$work/copy" -o "$work/after" 2>"$work/log" ||
      { cat "$work/log" >&2; return 1; }
    if cmp -s "$work/before" "$work/after"; then
      [ "$status" -eq 0 ] || { echo "$file was refused as $target, but nothing is lost" >&2; return 1; }
      echo "$group $target"
    else
      [ "$status" -ne 0 ] || { echo "$file was changed in silence as $target" >&2; return 1; }
    fi
  done
  rm -r "$work"
}
export -f round_trips
export scratch

# run GROUP, with the files on standard input
run() {
  xargs -d '\n' -P "$(nproc)" -I '{}' bash -euo pipefail -c 'round_trips "$@"' _ "$1" '{}' "${targets[@]}"
}

for suite in ctm:ctm xtm1:xtm xtm2:xtm xtm21:xtm ltm:ltm jtm:jtm jtm11:jtm tmxml:xml; do
  for file in "$SHARED/cxtm-tests/${suite%:*}"/in/*."${suite#*:}"; do
    [ ! -f "${file%/in/*}/baseline/${file##*/}.cxtm" ] || echo "$file"
  done
done >"$scratch/public"
[ "$(wc -l <"$scratch/public")" -eq 737 ]
run public <"$scratch/public" >"$scratch/whole"
printf '%s\n' "$SHARED"/real-maps/{mondial.xtm.gz,pokemon.ltm,geo-tags.ctm,js.ctm,tm-standards.xtm,MyThesaurus.xtm} |
  run real >>"$scratch/whole"

for target in "${targets[@]}"; do
  public=$(grep -cx "public $target" "$scratch/whole" || true)
  real=$(grep -cx "real $target" "$scratch/whole" || true)
  echo "| \`$target\` | $public | $real |"
done | tee "$scratch/rows"
if grep -vFxf docs/topic-maps/convert.md "$scratch/rows"; then
  echo "docs/topic-maps/convert.md lacks the rows above" >&2
  exit 1
fi

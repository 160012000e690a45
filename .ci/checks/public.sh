#!/usr/bin/env bash
# The reference engine on files from outside the project: the public suite, corner cases, real maps, and
# generated maps whose canonical form other engines have confirmed.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

passes() {
  local count=$1
  shift
  "$CXTM" check "$@" | tail -n 1 | grep "^$count passed, 0 failed, 0 cantTell, 0 untested"
}
passes 435 ctm xtm2 xtm21 --root "$SHARED/cxtm-tests"
passes 834 ctm xtm1 xtm2 xtm21 ltm jtm jtm11 tmxml --root "$SHARED/cxtm-tests"

odd="$work/100% ünï%20cødé #1?"
cp -r "$SHARED/cxtm-tests" "$odd"
chmod -R u+w "$odd"
passes 834 ctm xtm1 xtm2 xtm21 ltm jtm jtm11 tmxml --root "$odd"

# Fails unless `canon` refuses its input as invalid, with the message in $1.
rejects() {
  local message=$1 status=0
  shift
  "$CXTM" canon "$@" >/dev/null 2>"$work/error" || status=$?
  [ "$status" -eq 65 ] && grep -qF -- "$message" "$work/error"
}

while IFS=$'\t' read -r file expected _; do
  echo "corner case $file"
  file=$SHARED/corner-cases/$file
  if [ "$expected" = accept ]; then
    "$CXTM" canon "$file" | cmp - "$file.cxtm"
  else
    rejects 'error[' "$file"
  fi
done < <(tail -n +2 "$SHARED/corner-cases/cases.tsv")

echo "a claim on edition 1"
"$CXTM" verify "$SHARED/runs/ontopia.json" | grep -F 'The claim is consistent'

echo "the public cases that the evidence names"
grep -ohE 'public case: [^ ,;"]+' suites/*.csv | sort -u | while read -r _ _ file; do
  ls "$SHARED/cxtm-tests/$file"
done

gives() {
  echo "digest of ${2##*/}"
  [ "$("$CXTM" canon "$2" | sha256sum)" = "$1  -" ]
}
maps=$SHARED/real-maps
gives 6c0e050daad85105e4e9c0f9898d5b4e63497547dff12bc78a5e36e63747ca45 "$maps/mondial.xtm.gz"
gives a8582f08ca0ca0109d31cd295108d519888cf517c733887e5461c3b71542b6a7 "$maps/pokemon.ltm"
gives 855986f177855ae15689ba338a09a20d420bfbf63b54b13181e10f70c9e038c8 "$maps/geo-tags.ctm"
gives 305f5b3da3916dbdfe143d7e260e2d62a14b502f09d47b17d0b017a2675786a7 "$maps/js.ctm"
"$CXTM" canon "$maps/tm-standards.xtm" >/dev/null
rejects --lenient "$maps/MyThesaurus.xtm"
"$CXTM" canon --lenient "$maps/MyThesaurus.xtm" >/dev/null
rejects "prefix \`onto\` is not declared" "$maps/stations.ctm"

for syntax in xtm ctm ltm jtm; do
  python3 "$SHARED/gen_map.py" --topics 10000 --seed 1 --syntax $syntax --shuffle 7 >"$work/small.$syntax"
  gives 7f82211ebe77d242829e5db6d78e03ed8e46432b0d4f15023533088759ead899 "$work/small.$syntax"
  python3 "$SHARED/gen_map.py" --topics 100000 --seed 1 --syntax $syntax >"$work/large.$syntax"
  for threads in 1 2 7; do
    RAYON_NUM_THREADS=$threads gives 5f4edf4eba4951f813ca627e9e566bae68192801805347a369ceeb075ea8b217 "$work/large.$syntax"
  done
done

#!/bin/bash
# The reference engine passes 10,000 fresh valid cases and their invalid ones. An engine that only
# replays the published baselines passes the fixed suites and fails fresh ones.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
suites=(ctm xtm1 xtm2 xtm21 ltm jtm jtm11 tmxml)

"$CXTM" generate fresh --seed 2026 --count 1250
"$CXTM" lint --root fresh
"$CXTM" check --root fresh | tee out
grep -q '^12504 passed, 0 failed, 0 cantTell, 0 untested' out

# The replaying engine looks each input up by its syntax and digest, and rejects what it does not know.
"$CXTM" export published "${suites[@]}"
mkdir answers
for baseline in published/*/baseline/*.cxtm; do
  input=${baseline/\/baseline\//\/in\/}
  digest=$(sha256sum <"${input%.cxtm}")
  suite=${baseline#published/}
  cp "$baseline" "answers/${suite%%/*}-${digest%% *}"
done
cat >replay.sh <<'END'
digest=$(sha256sum <"$3")
cat "$1/$2-${digest%% *}" || exit 65
END
replay="sh '$scratch/replay.sh' '$scratch/answers' {syntax} {}"

"$CXTM" check "${suites[@]}" --cmd "$replay" --quiet
"$CXTM" generate audit --seed audit --count 20
status=0
"$CXTM" check --root audit --cmd "$replay" --quiet >out || status=$?
tail -n 1 out
[ "$status" -eq 1 ]
grep -q '^0 passed, 160 failed' out

#!/bin/bash
# Runs each adapter helper, and each starter of `cxtm init`.
set -euo pipefail

repository=$PWD
helpers=$repository/tests/engines/helpers
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Java takes the encoding of file names from the locale.
export LC_ALL=C.UTF-8 PYTHONDONTWRITEBYTECODE=1
# The Rust starter is built as a user would build it.
unset CARGO_BUILD_BUILD_DIR

echo "== Java: javac -Xlint, for the oldest release that the docs name"
javac -Xlint:all,-options -Werror --release 8 -d "$work/classes" adapters/java/*.java "$helpers/Toy.java"

cd "$work"

echo "== The reference engine passes the public suite through each transport"
for transport in json-lines http; do
  printf 'transport = "%s"\ncommand = "{cxtm} serve %s"\n' "$transport" "$transport" >"$transport.toml"
done
"$CXTM" check ctm jtm jtm11 ltm tmxml xtm1 xtm2 xtm21 --root "$SHARED/cxtm-tests" --quiet \
  --cmd '{cxtm} canon --syntax {syntax} {}' --engine json-lines.toml --engine http.toml |
  grep -c ': 834 passed, 0 failed, 0 cantTell, 0 untested$' | grep -x 3

echo "== Each starter passes what the reference engine passes"
"$CXTM" check xtm2 ltm --quiet >reference.txt
for language in python node java rust; do
  "$CXTM" init --language "$language" "my $language" >/dev/null
  "$CXTM" doctor --engine "my $language/engine.toml"
  "$CXTM" check xtm2 ltm --quiet --engine "my $language/engine.toml" | diff reference.txt -
done
python2=$(PYENV_VERSION=2.7.18 pyenv which python2.7)
sed -i "s|python3|'$python2'|" "my python/engine.toml"
"$CXTM" check xtm2 ltm --quiet --engine "my python/engine.toml" | diff reference.txt -
cargo fmt --check --manifest-path "my rust/adapter/Cargo.toml"
cargo clippy --quiet --manifest-path "my rust/adapter/Cargo.toml" -- -D warnings

echo "== Each helper gives every kind of answer, and carries named inputs"
mkdir -p suites in/toy baseline/toy invalid/toy
printf 'model = "text"\nextension = "toy"\n' >suites/toy.toml
echo 'é 𝄞' | tee 'in/toy/"é".toy' >'baseline/toy/"é".toy.cxtm'
for order in decline exit reject throw; do
  echo "$order" >"invalid/toy/$order.toy"
done
cat >expected.txt <<'END'
toy/in/"é".toy passed accepted None
toy/invalid/decline.toy untested unsupported None
toy/invalid/exit.toy failed crashed None
toy/invalid/reject.toy passed rejected model
toy/invalid/throw.toy failed crashed None
END

echo '[{"order": "named", "more": "x", "gives": "urn:lib/x"}]' >named.json
cat >named.toml <<'END'
model = "text"
syntax = "toy"
cases = { files = "named.json", each = "/*", expected = "text:#/gives" }
inputs = { order = "text:#/order", path = "text:#/more", lib = "suites/" }
bases = { lib = "urn:lib/" }
END

try_helper() {
  echo "$1"
  printf 'transport = "json-lines"\ncommand = "%s"\n' "$1" >toy.toml
  PYTHONPATH=$repository/adapters/python "$CXTM" check --root . --engine toy.toml --report json=run.json >/dev/null ||
    [ $? = 1 ]
  python3 - <<'END' | diff expected.txt -
import json
rows = json.load(open("run.json"))["cases"]
for row in rows:
    print(row["id"], row["outcome"], row["response"], row.get("check"))
assert "thrown" in rows[-1]["message"] and "noise" in rows[-1]["stderr"], rows[-1]
END
  PYTHONPATH=$repository/adapters/python "$CXTM" check --preset named.toml --root . --engine toy.toml
}
try_helper "python3 '$helpers/toy.py'"
try_helper "'$python2' '$helpers/toy.py'"
try_helper "node '$helpers/toy.mjs'"
try_helper "java -cp classes Toy"

echo "== Each case keeps its verdict and its log when requests are sent ahead"
for command in "python3 '$helpers/ordered.py' cxtm_adapter" "'$python2' '$helpers/ordered.py' cxtm_adapter" \
  "python3 '$helpers/ordered.py' cxtm" "node '$helpers/ordered.mjs'"; do
  for run in mixed threads; do
    PYTHONPATH=$repository/adapters/python:$repository/packaging/python python3 "$helpers/many.py" "$CXTM" "$command" "$run"
  done
done

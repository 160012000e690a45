#!/bin/bash
# Runs Mappa on the public suite by its own CXTM and by dumps, and holds docs/topic-maps/mappa.md to the result.
set -euo pipefail

PATH=$(pyenv prefix 2.7)/bin:$(dirname "$CXTM"):$PATH
rm -rf target/mappa target/mappa.json
.ci/logged sh examples/mappa/install.sh target/mappa

# Mappa fails cases, so the exit status is 1.
.ci/logged cxtm check jtm ltm tmxml xtm1 xtm2 --root "$SHARED/cxtm-tests" --quiet --report json=target/mappa.json \
  --engine examples/mappa/cxtm.toml --engine examples/mappa/jtm.toml --engine examples/mappa/xtm.toml || [ $? = 1 ]
"$CXTM" doctor --root "$SHARED/cxtm-tests" --engine examples/mappa/jtm.toml

if compgen -G 'examples/mappa/ltm_*tab.py'; then
  echo "Mappa left its parser tables in the example's folder" >&2
  exit 1
fi

python3 tests/engines/helpers/mappa_figures.py target/mappa.json docs/topic-maps/mappa.md

#!/bin/bash
# Uses the HTML report and the workbench in Chromium and Firefox, and measures the causes of a real run.
set -euo pipefail

export WORK=$PWD/target/html
rm -rf "$WORK"
mkdir -p "$WORK"

# The sample engine fails cases, so the exit status is 1.
(cd tests/reports/sample &&
  "$CXTM" check --quiet --root . --engine engine.toml --cmd 'env MENDED=1 sh engine.sh {}' --report "html=$WORK/sample.html") || [ $? = 1 ]
"$CXTM" check --quiet --report "html=$WORK/clean.html"
"$CXTM" report "$SHARED/runs/ontopia.json" --report "html=$WORK/ontopia.html"
python3 tests/reports/outside/grow.py "$SHARED/runs/ontopia.json" 100000 | "$CXTM" report - --report "html=$WORK/large.html"

for browser in chromium firefox-esr; do
  BROWSER=$(command -v "$browser") node --test --test-concurrency=1 --test-reporter=spec tests/reports/outside/{report,workbench}.mjs
done

#!/bin/bash
# Uses the HTML report in Chromium.
set -euo pipefail

REPORT=$PWD/target/report.html
CHROMIUM=$(command -v chromium)
export REPORT CHROMIUM

# The sample engine fails cases, so the exit status is 1.
rm -f "$REPORT"
(cd tests/reports/sample &&
  "$CXTM" check --quiet --root . --engine engine.toml --cmd 'env MENDED=1 sh engine.sh {}' --report "html=$REPORT") || [ $? = 1 ]
node --test --test-reporter=spec tests/reports/outside/browser.mjs

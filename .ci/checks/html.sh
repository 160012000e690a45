#!/bin/bash
# Lints the HTML report's script, and uses the report in Chromium.
set -euo pipefail

.ci/install chromium fonts-dejavu-core
export TOOLS=$PWD/target/html-tools REPORT=$PWD/target/html-tools/report.html
CHROMIUM=$(command -v chromium)
export CHROMIUM
mkdir -p "$TOOLS"
npm install --silent --prefix "$TOOLS" playwright-core@1 axe-core@4 eslint@9 @eslint/js@9 globals@16 typescript@5

cat >"$TOOLS/eslint.config.mjs" <<'END'
import js from "@eslint/js";
import globals from "globals";
export default [js.configs.recommended, { files: ["templates/*.js"], languageOptions: { globals: globals.browser } }];
END
"$TOOLS/node_modules/.bin/eslint" --config "$TOOLS/eslint.config.mjs" templates/report.js tests/reports/outside/browser.mjs
"$TOOLS/node_modules/.bin/tsc" --noEmit --strict --allowJs --checkJs --target es2022 --typeRoots "$TOOLS/none" templates/report.js

# The sample engine fails cases, so the exit status is 1.
rm -f "$REPORT"
(cd tests/reports/sample &&
  "$CXTM" check --quiet --root . --engine engine.toml --cmd 'env MENDED=1 sh engine.sh {}' --report "html=$REPORT") || [ $? = 1 ]
node --test --test-reporter=spec tests/reports/outside/browser.mjs

#!/usr/bin/env bash
# Lints the shell scripts, the Python and the JavaScript.
set -euo pipefail

PATH=$TOOLS/venv/bin:$TOOLS/node_modules/.bin:$PATH

shellcheck .ci/{fetch-suites,ignored-test,install,logged,picture,run,rust} .ci/checks/*.sh examples/*/*.sh fuzz/*.sh packaging/*.sh

ruff check --no-cache adapters benches examples packaging/python tests
ruff format --no-cache --check adapters benches examples packaging/python tests
for folder in adapters/python examples/mappa; do
  MYPYPATH=adapters/python mypy --strict --cache-dir "$TOOLS/mypy" "$folder"
done

cat >"$TOOLS/eslint.config.mjs" <<'END'
import js from "@eslint/js";
import globals from "globals";
export default [js.configs.recommended, { files: ["crates/runner/src/report/html/*.js", "src/web/*.js"], languageOptions: { globals: globals.browser, sourceType: "script" } },
  { files: ["tests/reports/outside/*.mjs"], languageOptions: { globals: globals.browser } }];
END
eslint --config "$TOOLS/eslint.config.mjs" adapters/node examples/*/*.mjs packaging/*.mjs packaging/node crates/runner/src/report/html src/web tests
strict=(--noEmit --strict --allowJs --checkJs --target es2022)
tsc "${strict[@]}" --typeRoots "$TOOLS/none" crates/runner/src/report/html/*.js src/web/*.js
tsc "${strict[@]}" --typeRoots "$TOOLS/node_modules/@types" --types node --skipLibCheck --module nodenext adapters/node/*.mjs examples/*/*.mjs packaging/*.mjs packaging/node/*.mjs

#!/usr/bin/env bash
# Lints the shell scripts, the Python and the JavaScript.
set -euo pipefail

PATH=$TOOLS/venv/bin:$TOOLS/node_modules/.bin:$PATH

shellcheck .ci/{ignored-test,install,logged,run,rust} .ci/checks/*.sh examples/*/*.sh fuzz/*.sh packaging/*.sh

ruff check --no-cache adapters benches examples tests
ruff format --no-cache --check adapters benches examples tests
for folder in adapters/python examples/mappa; do
  MYPYPATH=adapters/python mypy --strict --cache-dir "$TOOLS/mypy" "$folder"
done

cat >"$TOOLS/eslint.config.mjs" <<'END'
import js from "@eslint/js";
import globals from "globals";
export default [js.configs.recommended, { files: ["templates/*.js"], languageOptions: { globals: globals.browser, sourceType: "script" } },
  { files: ["tests/reports/outside/*.mjs"], languageOptions: { globals: globals.browser } }];
END
eslint --config "$TOOLS/eslint.config.mjs" adapters/node examples/w3c/*.mjs packaging/*.mjs templates tests
strict=(--noEmit --strict --allowJs --checkJs --target es2022)
for page in report workbench; do
  tsc "${strict[@]}" --typeRoots "$TOOLS/none" templates/cases.js "templates/$page.js"
done
tsc "${strict[@]}" --typeRoots "$TOOLS/node_modules/@types" --types node --skipLibCheck --module nodenext adapters/node/*.mjs examples/w3c/*.mjs packaging/*.mjs

#!/usr/bin/env bash
# The wheel and the npm package are built, and work without Rust. The workflows are linted.
set -euo pipefail

PATH=$PATH:$TOOLS/venv/bin:$TOOLS/actionlint/bin
rm -rf dist
.ci/logged maturin build --release --out dist
.ci/logged node packaging/npm.mjs target/release/cxtm dist
.ci/logged packaging/try.sh dist

actionlint .github/workflows/*.yml
# shellcheck disable=SC2016 # The backticks are meant as text.
sed -n '/^```yaml/,/^```$/{/^```/!p}' docs/guides/ci.md | actionlint -
# A pull request from a fork gets no variables or secrets.
if grep -E '\b(vars|secrets)\.\w' docs/guides/ci.md .github/workflows/test.yml; then exit 1; fi
# The workflow tests with the README's command.
grep -qxF "      - run: $(sed -n 's/ *# run the tests$//p' README.md)" .github/workflows/test.yml

# The manual pages render without a warning, and bash accepts its completions.
"$CXTM" man target/man
for page in target/man/*.1; do
  man --warnings -l "$page" 2>&1 >/dev/null | diff /dev/null -
done
"$CXTM" completions bash | bash -n

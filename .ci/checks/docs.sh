#!/usr/bin/env bash
# The docs' `console ci` blocks, which need more than Rust.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The README shows a failure of this package.
export PYTHONPATH=$work/python
"$TOOLS/venv/bin/pip" install --quiet --disable-pip-version-check --target "$PYTHONPATH" "$(grep '^toml==' examples/requirements.txt)"

# The pages run `cxtm fetch`. Git is sent to local repositories, and may use no network.
export CXTM_CACHE=$work/cache GIT_CONFIG_GLOBAL=$work/config GIT_CONFIG_NOSYSTEM=1 GIT_ALLOW_PROTOCOL=file
git config --global user.name Test
git config --global user.email test@example.org
git config --global "url.file://$work/hosted/.insteadOf" https://github.com/
# A commit's hash cannot be chosen. With this, git takes a tag that is named after a commit for that commit.
export GIT_REPLACE_REF_BASE=refs/tags/

# host FOLDER: makes a repository of a suite in $SHARED, under the address and commit that .ci/suites.tsv gives it.
host() (
  read -r _ url commit _ < <(grep "^$1"$'\t' .ci/suites.tsv)
  export GIT_DIR=$work/hosted/${url#https://github.com/}
  git init --quiet --bare "$GIT_DIR"
  export GIT_WORK_TREE=$SHARED/$1
  mkdir -p "$GIT_DIR/info"
  echo '* -text' >"$GIT_DIR/info/attributes"
  git add --all --force
  git commit --quiet --message "$1"
  git tag "$commit"
)
host suites/json-test-suite
host suites/toml-test

# The engines get no network either, but the workbench needs the loopback address.
offline=(unshare -n)
[ "$(id -u)" -eq 0 ] || offline=(unshare -rn)
"${offline[@]}" sh -c 'ip link set lo up && exec "$@"' sh \
  .ci/ignored-test integration docs::commands_that_need_more_than_rust_give_the_output_shown

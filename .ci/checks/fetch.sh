#!/usr/bin/env bash
# Runs .ci/fetch-suites against local repositories, which stand in for those of its list.
set -euo pipefail

repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/project/.ci" "$work/hosted"
cp .ci/fetch-suites "$work/project/.ci"

unset SHARED GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
export GIT_CONFIG_GLOBAL=$work/config GIT_CONFIG_NOSYSTEM=1 GIT_ALLOW_PROTOCOL=file
git config --global user.name Test
git config --global user.email test@example.org
git config --global "url.file://$work/hosted/.insteadOf" https://github.com/
printf 'one\ntwo\n' >"$work/lf"
printf 'one\r\ntwo\r\n' >"$work/crlf"

# host FOLDER FROM PATHSPECS: makes a repository, and prints a commit that is not its latest.
host() (
  git init --quiet "$1"
  cd "$1"
  read -r -a paths <<<"$3"
  for path in "${paths[@]}"; do
    [[ $path != :* ]] || continue
    mkdir -p "$2/$path"
    cp "$work"/{lf,crlf} "$2/$path"
  done
  mkdir -p "$2/name"
  touch "$2/name/link"
  git add .
  echo '* text eol=crlf' >"$2/.gitattributes"
  git -c core.safecrlf=false add "$2/.gitattributes"
  git commit --quiet --message listed
  git rev-parse HEAD
  git rm --quiet -r --cached .
  git commit --quiet --message later
)

# A commit's hash cannot be chosen, so the copy of the list names the local ones, at the same length.
list=$work/project/.ci/suites.tsv
head -n 1 .ci/suites.tsv >"$list"
tail -n +2 .ci/suites.tsv | while IFS=$'\t' read -r folder url commit from pathspecs; do
  hash=$(host "$work/hosted/${url#https://github.com/}" "$from" "$pathspecs")
  printf '%s\t%s\t%s\t%s\t%s\n' "$folder" "$url" "${hash:0:${#commit}}" "$from" "$pathspecs" >>"$list"
done
git config --global core.autocrlf true
cd "$work/project"
shared=$work/shared

echo "== A run that is killed leaves no part of a suite"
mkdir "$work/bin"
cat >"$work/bin/git" <<END
#!/usr/bin/env bash
"$(command -v git)" "\$@" || exit
[[ \$* != *restore* ]] || kill -KILL "\$PPID"
END
chmod +x "$work/bin/git"
if PATH=$work/bin:$PATH .ci/fetch-suites; then exit 1; fi
[ -z "$(ls "$shared")" ]

echo "== A repository that is out of reach fails the run, and the others are fetched"
mv "$work/hosted/heuer" "$work/away"
if .ci/fetch-suites; then exit 1; fi
[ ! -e "$shared/cxtm-tests" ]
[ -d "$shared/suites/toml-test" ]
mv "$work/away" "$work/hosted/heuer"

echo "== The next run fetches the rest, and changes nothing that is there"
touch "$shared/suites/toml-test/mine"
"$repository/.ci/logged" .ci/fetch-suites
[ -e "$shared/suites/toml-test/mine" ]
[ ! -e "$shared/suites/yaml-test-suite/name" ]
tail -n +2 "$list" | while IFS=$'\t' read -r folder _ _ _ pathspecs; do
  cmp "$work/lf" "$shared/$folder/${pathspecs%% *}/lf"
  cmp "$work/crlf" "$shared/$folder/${pathspecs%% *}/crlf"
done

echo "== A suite at another commit than the list's is not taken for it"
sed -i -E '/^cxtm-tests/s/\t[0-9a-f]{7,}\t/\t0000000\t/' "$list"
if .ci/fetch-suites >/dev/null; then exit 1; fi

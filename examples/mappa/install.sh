#!/bin/sh
# Installs Mappa 0.1.0 from PyPI into a folder: install.sh FOLDER
# PYTHON2 names a Python 2.7 that has pip and setuptools.
set -eu

python=${PYTHON2:-python2.7}
mkdir -p "$1"
target=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# These archives lack files that their setup.py reads, so pip saves each and then fails.
for package in tm tm-reader-xtm tm-reader-ltm tm-reader-jtm tm-reader-tmxml; do
  "$python" -m pip download --no-deps -d "$package" "$package==0.1.0" >log 2>&1 || true
  archive=$(find "$package" -type f 2>/dev/null) || true
  [ -n "$archive" ] || { cat log >&2; exit 1; }
  python3 -c 'import shutil, sys; shutil.unpack_archive(sys.argv[1], "sources")' "$archive"
done
for source in sources/*/; do
  touch "$source/CHANGES.txt" "$source/README.txt"
  echo 0.1.0 >"$source/VERSION.txt"
done

"$python" -m pip install --no-deps --upgrade --target "$target" \
  ./sources/*/ mappa==0.1.0 ply==3.4 >log 2>&1 || { cat log >&2; exit 1; }

# Unless its parser tables lie beside it, the LTM reader builds them anew for every document and
# drops them in the current folder.
cd "$target/mio/reader/ltm"
"$python" -c '
import site, sys
sys.path.remove("")
site.addsitedir(sys.argv[1])
from mio.reader import ltm
ltm.make_lexer()
ltm.make_parser()
' "$target"

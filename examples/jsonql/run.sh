#!/usr/bin/env bash
# Runs the JSONQL suite on four engines and writes target/jsonql/matrix.html.
# Arguments go to `cxtm check`. CXTM names the binary, which is otherwise built.
set -euo pipefail

example=$(cd "$(dirname "$0")" && pwd)
repository=$(cd "$example/../.." && pwd)
out=$repository/target/jsonql

# Debian keeps the server's programs off the PATH.
for folder in /usr/lib/postgresql/*/bin; do PATH=$folder:$PATH; done
if ! command -v initdb >/dev/null; then
  echo "PostgreSQL's initdb is not on the PATH; on Debian: apt-get install postgresql" >&2
  exit 2
fi

if [ -z "${CXTM:-}" ]; then
  cargo build --release --manifest-path "$repository/Cargo.toml" --target-dir "$repository/target"
  CXTM=$repository/target/release/cxtm
fi

[ -x "$out/venv/bin/pip" ] || python3 -m venv "$out/venv"
"$out/venv/bin/pip" install --quiet --disable-pip-version-check -r "$example/requirements.txt"
PATH=$out/venv/bin:$PATH

# A throw-away PostgreSQL on a free loopback port, with a password for this run only.
unset "${!PG@}"
cluster=$(mktemp -d)
as_owner() (
  cd "$cluster"
  # PostgreSQL refuses to run as root.
  if [ "$(id -u)" = 0 ]; then runuser -u nobody -- "$@"; else "$@"; fi
)
stop() {
  [ ! -f "$cluster/data/postmaster.pid" ] || as_owner pg_ctl stop --silent -D data --mode fast
  rm -rf "$cluster"
}
trap stop EXIT

port=$(python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
python -c 'import secrets; print(secrets.token_hex())' >"$cluster/password"
export PGSERVICEFILE=$cluster/services
cat >"$PGSERVICEFILE" <<END
[cxtm-jsonql]
host=127.0.0.1
port=$port
user=jsonql
password=$(cat "$cluster/password")
END
[ "$(id -u)" != 0 ] || chown -R nobody "$cluster"

as_owner initdb -D data --username jsonql --pwfile password --auth scram-sha-256 \
  --encoding UTF8 --locale C --no-sync >/dev/null
as_owner pg_ctl start --silent --wait -D data --log log \
  -o "-c listen_addresses=127.0.0.1 -c port=$port -c unix_socket_directories= -c fsync=off" ||
  { cat "$cluster/log" >&2; exit 2; }
# A database for each server, so that neither sees the other's changes.
for database in flask fastapi; do PGSERVICE=cxtm-jsonql createdb "$database"; done

engines=()
for name in {flask,fastapi}-{sqlite,postgres}; do engines+=(--engine "$example/engines/$name.toml"); done
"$CXTM" check --root "$example" "${engines[@]}" \
  --report "html=$out/matrix.html" --report "json=$out/run.json" "$@"

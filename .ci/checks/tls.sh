#!/usr/bin/env bash
# An https server with a private certificate authority is trusted only if the engine file names it.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

certify() { openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj "/CN=$1" -keyout "$1.key" -out "$1.pem" "${@:2}"; }
certify ours
certify other
certify server -CA ours.pem -CAkey ours.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE

mkdir -p suites in/ping
printf 'model = "value"\ninput = "request"\nextension = "http"\n' >suites/ping.toml
printf 'case,kind\nping.http,smoke\n' >suites/ping.csv
echo 'GET /ping' >in/ping/ping.http
cat >server.cjs <<'END'
const { readFileSync } = require("node:fs");
const identity = { key: readFileSync("server.key"), cert: readFileSync("server.pem") };
require("node:https").createServer(identity, (_, answer) => answer.end('{"status":"ok"}')).listen(process.env.PORT, "127.0.0.1");
END

# Runs the suite with this line in the engine file, and looks for these words.
expect() {
  printf 'command = "node server.cjs"\nurl = "https://127.0.0.1:{port}"\nstart-timeout = 8\n%s\n' "$1" >engine.toml
  "$CXTM" check --root . --engine engine.toml >output 2>&1 || true
  grep -F "$2" output || { cat output; exit 1; }
}
expect 'certificate-authority = "ours.pem"' '1 passed'
cat other.pem ours.key ours.pem | sed '1s/^/\xef\xbb\xbf/; s/$/\r/' >windows.pem
expect 'certificate-authority = "windows.pem"' '1 passed'
expect 'certificate-authority = "other.pem"' UnknownIssuer
expect '' UnknownIssuer
expect 'certificate-authority = "ours.key"' 'ours.key: it has no line'

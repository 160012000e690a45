# shellcheck shell=bash
# Takes Rust off the path of the script that sources this.

PATH=$(tr : '\n' <<<"$PATH" | while read -r folder; do [ -x "$folder/cargo" ] || printf %s: "$folder"; done)
PATH=${PATH%:}
if command -v cargo; then exit 1; fi

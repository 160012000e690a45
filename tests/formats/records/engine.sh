# Prints its input in capitals, and rejects a digit. It exits with $2 if the input is "b".
grep -q '[0-9]' "$1" && echo "a digit is no letter" >&2 && exit 65
[ -n "$2" ] && grep -q b "$1" && exit "$2"
tr a-z A-Z <"$1"

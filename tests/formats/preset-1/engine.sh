grep -q '[a-z]' "$1" && exit 3
echo "{\"is\": $(($(cat "$1") + $(cat "$2") + $(cat "$3/offset"))), \"took\": 1}"

grep -q unclosed && exit 65
cat yaml/AAAA/test.event

"""Prints a record with at least this many cases, by repeating those of RECORD: grow.py RECORD COUNT"""

import json
import sys
from pathlib import Path

record = json.loads(Path(sys.argv[1]).read_bytes())
times = -(-int(sys.argv[2]) // len(record["cases"]))
record["cases"] = [
    row
    | {
        name: f"{row.get(name, '')} {copy}"
        for name in ["id", "description", "input"]
        if name in row
    }
    for row in record["cases"]
    for copy in range(times)
]
record["totals"] = {name: count * times for name, count in record["totals"].items()}
for suite in record["suites"]:
    suite["cases"] *= times
print(json.dumps(record))

"""Compares a record with another runner's lists: same_verdicts.py RECORD CASES UNJUDGED LIST..."""

import json
import sys
from pathlib import Path
from typing import Any


def listed_name(row: dict[str, Any]) -> str:
    """What the lists call the case of a row."""
    suite, _, name = str(row["id"]).split("/", 2)
    if suite in ("jsonpath", "structured-fields", "html5lib-tokenizer"):
        return str(row["description"])
    if suite == "url":
        return str(row["description"]).rpartition("/")[2]
    if suite == "html5lib-tree":
        return name.replace("/", ":")
    if suite == "toml-encoder":
        return f"valid/{name}"
    if suite in ("expand", "toRdf", "fromRdf"):
        return f"https://w3c.github.io/json-ld-api/tests/{suite}-manifest#{name}"
    return name


record, cases, unjudged, *lists = sys.argv[1:]
rows = json.loads(Path(record).read_bytes())["cases"]
ours = {listed_name(row): row["outcome"] for row in rows}
assert len(ours) == len(rows) == int(cases), (len(ours), len(rows))

# A list need name only the cases that fail.
theirs = dict.fromkeys(ours, "passed")
for path in lists:
    for line in Path(path).read_text(encoding="utf-8").splitlines()[1:]:
        name, outcome = line.split("\t")
        theirs[name] = "passed" if outcome == "passed" else "failed"

judged = [name for name in ours if ours[name] in ("passed", "failed")]
assert len(theirs) - len(judged) == int(unjudged), theirs.keys() - set(judged)
differing = [name for name in judged if ours[name] != theirs[name]]
assert not differing, differing

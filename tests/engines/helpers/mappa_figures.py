"""Checks the figures of docs/topic-maps/mappa.md against a run: mappa_figures.py RUN.json PAGE.md."""

import json
import sys
from collections import Counter
from pathlib import Path

FAILURES = {
    ("valid", "rejected"): "Rejects a valid input",
    ("valid", "accepted"): "with another map or form",
    ("valid", "crashed"): "Crashes on a valid input",
    ("invalid", "accepted"): "Accepts an invalid input",
    ("invalid", "crashed"): "Crashes on an invalid input",
}

# Words in a row that did not pass, and the end of the page's cause for it.
# The first match counts.
CAUSES = {
    "the kit removed duplicates": "CXTM writer removes | untested",
    "extra item identifier #id-": "adds an item identifier | failed",
    "lacks the reifier": "variants and occurrences | failed",
    "%2": "CXTM writer decodes | failed",
    "IndexError": "reduces to nothing | passed",
    "<itemIdentity> must come before": "does not allow it | failed",
    "the map lacks the item identifier": "own item identifiers | failed",
}


def cause(one, other):
    failure = other if one["outcome"] == "passed" else one
    words = failure["message"] + failure.get("detail", "")
    return next((CAUSES[sign] for sign in CAUSES if sign in words), failure["id"])


def table_row(*cells):
    return " | ".join(map(str, cells)) + " |"


rows = json.loads(Path(sys.argv[1]).read_bytes())["cases"]
own, jtm, xtm = (
    [row for row in rows if row["engine"] == "mappa-" + emits]
    for emits in ("cxtm", "jtm", "xtm")
)
expected = []

for suite in ("jtm", "ltm", "tmxml", "xtm1", "xtm2", "all"):
    runs = [
        [row["outcome"] for row in run if suite in ("all", row["id"].split("/")[0])]
        for run in (own, jtm, xtm)
    ]
    passed = [outcomes.count("passed") for outcomes in runs]
    expected.append(table_row(suite, len(runs[0]), *passed))

failed = [row for row in own if row["outcome"] != "passed"]
for kind, count in Counter((row["kind"], row["response"]) for row in failed).items():
    expected.append(table_row(FAILURES[kind], count))

by_jtm, by_xtm = (
    Counter(cause(a, b) for a, b in zip(own, run) if a["outcome"] != b["outcome"])
    for run in (jtm, xtm)
)
for name in {*CAUSES.values(), *by_jtm, *by_xtm}:
    expected.append(table_row(name, by_jtm[name], by_xtm[name]))

page = Path(sys.argv[2]).read_text(encoding="utf-8")
missing = [text for text in expected if text not in page]
if missing:
    sys.exit("The page should say:\n" + "\n".join(missing))
print(f"The page agrees with the run in all {len(expected)} places.")

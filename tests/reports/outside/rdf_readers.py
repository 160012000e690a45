"""Holds the kit's own readers of RDF to W3C's suites."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

PASSES = {"n-quads": 114, "n-triples": 99, "rdf-xml": 197, "trig": 416, "turtle": 416}

# The toRdf tests whose outcome is another, with the exit status of `cxtm`.
DEPARTURES = {
    # The kit keeps the direction of a string, as RDF 1.2 does.
    "#tdi02": 1,
    "#tdi04": 1,
    "#tdi05": 1,
    "#tdi06": 1,
    # It refuses an index map under the context of a type.
    "#tc013": 2,
    # It refuses dot segments in a base, and in a reference that starts with two slashes.
    "#t0122": 2,
    "#t0123": 2,
    "#te062": 2,
    "#te091": 2,
    # It rejects a base that is no IRI, as the algorithm for contexts says.
    "#tli12": 65,
}


def reference(record: Path) -> None:
    """All the cases of each syntax passed, and none was left out."""
    rows = json.loads(record.read_text(encoding="utf-8"))["cases"]
    for suite, count in PASSES.items():
        outcomes = Counter(
            row["outcome"] for row in rows if row["id"].startswith(f"{suite}/")
        )
        assert outcomes == {"passed": count}, (suite, outcomes)


def json_ld(cxtm: str, folder: Path) -> None:
    """Runs the tests of JSON-LD 1.1 that need no option but the base."""
    manifest = json.loads(
        (folder / "toRdf-manifest.jsonld").read_text(encoding="utf-8")
    )
    counts: Counter[str] = Counter()
    departures = {}
    for test in manifest["sequence"]:
        options = test.get("option", {})
        others = options.keys() - {
            "specVersion",
            "processingMode",
            "base",
            "normative",
            "useJCS",
        }
        if others or "json-ld-1.0" in options.values():
            continue
        command = ["diff", folder / test["expect"]] if "expect" in test else ["canon"]
        base = options.get("base", manifest["baseIri"] + test["input"])
        run = subprocess.run(
            [cxtm, *command, folder / test["input"], "--base", base],
            capture_output=True,
            check=False,
        )
        if run.returncode == (65 if "expectErrorCode" in test else 0):
            counts["passed"] += 1
        elif run.returncode == 2 and b"is remote" in run.stderr:
            counts["remote"] += 1
        else:
            departures[test["@id"]] = run.returncode
    print(dict(counts), departures)
    assert departures == DEPARTURES
    assert counts == {"passed": 416, "remote": 17}


if __name__ == "__main__":
    if sys.argv[1] == "reference":
        reference(Path(sys.argv[2]))
    else:
        json_ld(sys.argv[2], Path(sys.argv[3]))

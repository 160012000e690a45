"""Reads each report of one run with Python's parsers: formats.py SCHEMA STEM..."""

import csv
import json
import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import html5lib
import junitparser
import rdflib
from jsonschema import Draft202012Validator
from markdown_it import MarkdownIt

EARL = rdflib.Namespace("http://www.w3.org/ns/earl#")
OUTCOMES = ["passed", "failed", "cantTell", "untested"]


def closed(schema):
    """The schema, refusing the members that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    strict = {key: closed(value) for key, value in schema.items()}
    if "properties" in schema:
        strict["additionalProperties"] = False
    return strict


def junit(path):
    names = {"Failure": "failed", "Error": "cantTell", "Skipped": "untested"}
    for suite in junitparser.JUnitXml.fromfile(str(path)):
        for case in suite if suite.name != "run" else []:
            yield names[type(case.result[0]).__name__] if case.result else "passed"


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, strict=True):
            assert not any(cell.startswith(tuple("=+-@\t\r")) for cell in row.values())
            yield row["outcome"]


def html(path):
    page = html5lib.HTMLParser(namespaceHTMLElements=False).parse(path.read_bytes())
    data, _script = page.findall(".//script")
    table = json.loads(data.text)
    return [
        table["texts"][row[table["fields"].index("outcome")]] for row in table["rows"]
    ]


def earl(path):
    graph = rdflib.Graph().parse(path, format="turtle")
    results = graph.objects(None, EARL.result)
    return [graph.value(result, EARL.outcome).fragment for result in results]


def last_row(summary):
    """The sum of the matrix's `all` row, whose columns are outcomes or else engines."""
    row = summary.split("<td><strong>all</strong></td>")[1].split("</tr>")[0]
    totals = Counter()
    for column, cell in enumerate(re.findall("<td.*?>(.*)</td>", row)):
        for count in cell.split(", "):
            number, _, outcome = count.partition(" ")
            totals[outcome or OUTCOMES[column]] += int(number)
    return totals


def check(validator, stem):
    def report(name):
        return Path(f"{stem}.{name}")

    record = json.loads(report("json").read_bytes())
    validator.validate(record)
    for member, value in [("outcome", "fine"), ("undescribed", 1)]:
        assert not validator.is_valid(
            record | {"cases": [record["cases"][0] | {member: value}]}
        )

    totals = Counter({name: record["totals"][name] for name in OUTCOMES})
    assert Counter(row["outcome"] for row in record["cases"]) == totals
    readers = {"junit": junit, "csv": table, "html": html, "earl-extended": earl}
    for name, outcomes in readers.items():
        assert Counter(outcomes(report(name))) == totals, name
    criteria = Counter(earl(report("earl")))
    assert criteria <= totals and bool(criteria["failed"]) == bool(totals["failed"])

    counts = [f"{totals[name]} {name}" for name in OUTCOMES]
    summary = MarkdownIt("js-default").render(report("markdown").read_text("utf-8"))
    has_headline = f"<strong>{', '.join(counts)}</strong>" in summary
    assert has_headline == (len(record["engines"]) == 1)
    assert last_row(summary) == totals
    badge = ElementTree.parse(report("badge")).findall(".//{*}text")[-1].text
    for engine, part in zip(record["engines"], badge.split(" | "), strict=True):
        rows = [row for row in record["cases"] if row["engine"] == engine["name"]]
        own = Counter(row["outcome"] for row in rows)
        assert all(f"{count} {outcome}" in part for outcome, count in own.items())
    print(f"{stem}: all formats agree on {', '.join(counts)}")


if __name__ == "__main__":
    schema = json.loads(Path(sys.argv[1]).read_bytes())
    Draft202012Validator.check_schema(schema)
    formats = Draft202012Validator.FORMAT_CHECKER
    for stem in sys.argv[2:]:
        check(Draft202012Validator(closed(schema), format_checker=formats), stem)

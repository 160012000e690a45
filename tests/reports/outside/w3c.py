"""Holds a run of W3C manifests to what outside tools say or need.

w3c.py verdicts RUN.json LIST.tsv [COLUMN]: each listed test has the listed outcome.
    A list without a COLUMN has no head but comments, and names every test that has a verdict.
w3c.py earl EARL.ttl MANIFEST.ttl ADDRESS: earl-report would find a result for each of the manifest's tests.
"""

import csv
import json
import sys
from collections import Counter
from pathlib import Path

from rdflib import DOAP, FOAF, RDF, Graph, Namespace, URIRef

EARL = Namespace("http://www.w3.org/ns/earl#")
MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")


def verdicts(run, listed, column=None):
    rows = json.loads(Path(run).read_bytes())["cases"]
    ours = {row["criterion"]: row["outcome"] for row in rows}
    with open(listed, encoding="utf-8") as file:
        lines = [line for line in file if not line.startswith("#")]
    if column:
        table = csv.DictReader(lines, delimiter="\t")
        theirs = {row["test"]: row[column] for row in table}
    else:
        theirs = dict(csv.reader(lines, delimiter="\t"))
        assert len(theirs) == sum(row["outcome"] != "untested" for row in rows)
    differing = {test for test in theirs if ours.get(test) != theirs[test]}
    assert not differing, sorted(differing)
    print(dict(Counter(theirs.values())), "as listed")


def earl(report, manifest, address):
    assert "NOT READY" not in Path(report).read_text(encoding="utf-8")
    graph = Graph().parse(report)
    tests = Graph().parse(manifest, publicID=address)
    (entries,) = tests.objects(None, MF.entries)
    (project,) = graph.subjects(RDF.type, DOAP.Project)
    assert isinstance(project, URIRef) and graph.value(project, DOAP.name)
    assert graph.value(graph.value(project, DOAP.developer), FOAF.name)
    assert graph.value(graph.value(project, DOAP.release), DOAP.revision)
    asserted = Counter()
    for assertion in graph.subjects(RDF.type, EARL.Assertion):
        assert graph.value(assertion, EARL.assertedBy)
        assert graph.value(assertion, EARL.subject) == project
        assert graph.value(graph.value(assertion, EARL.result), EARL.outcome)
        asserted[graph.value(assertion, EARL.test)] += 1
    assert asserted == Counter(tests.items(entries))
    print(f"one assertion for each of {len(asserted)} tests")


{"verdicts": verdicts, "earl": earl}[sys.argv[1]](*sys.argv[2:])

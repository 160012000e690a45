"""Queries and updates for oxigraph_adapter.py."""

from pathlib import Path

import pyoxigraph as ox
from cxtm_adapter import Case


def load(case: Case) -> ox.Store:
    store = ox.Store()
    for file in case.inputs.get("data", []):
        store.load(path=file["path"], base_iri=file["base"])
    for file in case.inputs.get("graphData", []):
        graph = ox.NamedNode(file["base"])
        store.add_graph(graph)
        store.load(path=file["path"], base_iri=file["base"], to_graph=graph)
    return store


def query(case: Case) -> bytes:
    result = load(case).query(Path(case.path).read_bytes().decode(), base_iri=case.base)
    if case.syntax.endswith("-syntax"):
        return b""
    if isinstance(result, ox.QueryTriples):
        return result.serialize(format=ox.RdfFormat.N_TRIPLES) or b""
    name = Path(case.input("format")).read_text() if "format" in case.inputs else "srj"
    return result.serialize(format=ox.QueryResultsFormat.from_extension(name)) or b""


def update(case: Case) -> bytes:
    store = load(case)
    store.update(Path(case.path).read_bytes().decode(), base_iri=case.base)
    return store.dump(format=ox.RdfFormat.N_QUADS) or b""

"""pyoxigraph as a parser and as a SPARQL store."""

from pathlib import Path

import pyoxigraph as ox
from cxtm_adapter import Case, Rejected, serve
from oxigraph_adapter import FORMATS, parse

SPARQL = [
    "sparql-query",
    "sparql-query-syntax",
    "sparql-update",
    "sparql-update-syntax",
]


def load(case: Case) -> ox.Store:
    store = ox.Store()
    for file in case.inputs.get("data", []):
        store.load(path=file["path"], base_iri=file["base"])
    for file in case.inputs.get("graphData", []):
        graph = ox.NamedNode(file["base"])
        store.add_graph(graph)
        store.load(path=file["path"], base_iri=file["base"], to_graph=graph)
    return store


def query(store: ox.Store, text: str, case: Case) -> bytes | str:
    result = store.query(text, base_iri=case.base)
    if case.syntax.endswith("-syntax"):
        return ""
    if isinstance(result, ox.QueryTriples):
        return "".join(f"{triple} .\n" for triple in result)
    return result.serialize(format=ox.QueryResultsFormat.JSON) or ""


def read(case: Case) -> bytes | str:
    if case.syntax in FORMATS:
        return parse(case)
    store, text = load(case), Path(case.path).read_bytes().decode()
    try:
        if case.syntax.startswith("sparql-query"):
            return query(store, text, case)
        store.update(text, base_iri=case.base)
    except SyntaxError as error:
        raise Rejected(error) from error
    except (OSError, RuntimeError):
        # The library cannot parse without running, and a sound text may fail to run.
        if not case.syntax.endswith("-syntax"):
            raise
    return "".join(f"{quad} .\n" for quad in store)


serve(read, "pyoxigraph", ox.__version__, [*FORMATS, *SPARQL], emits="rdf")

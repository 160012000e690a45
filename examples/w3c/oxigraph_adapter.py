"""pyoxigraph as a parser of the five RDF syntaxes, and as a SPARQL store."""

import oxigraph_sparql
import pyoxigraph as ox
from cxtm_adapter import Case, Rejected, serve

FORMATS = {
    "turtle": ox.RdfFormat.TURTLE,
    "trig": ox.RdfFormat.TRIG,
    "n-triples": ox.RdfFormat.N_TRIPLES,
    "n-triples-c14n": ox.RdfFormat.N_TRIPLES,
    "n-quads": ox.RdfFormat.N_QUADS,
    "n-quads-c14n": ox.RdfFormat.N_QUADS,
    "rdf-xml": ox.RdfFormat.RDF_XML,
}
SPARQL = {
    "sparql-query": oxigraph_sparql.query,
    "sparql-query-syntax": oxigraph_sparql.query,
    "sparql-update": oxigraph_sparql.update,
    "sparql-update-syntax": oxigraph_sparql.update,
}


def read(case: Case) -> bytes:
    try:
        if case.syntax in SPARQL:
            return SPARQL[case.syntax](case)
        quads = ox.parse(None, FORMATS[case.syntax], path=case.path, base_iri=case.base)
        return ox.serialize(quads, format=ox.RdfFormat.N_QUADS) or b""
    except SyntaxError as error:
        raise Rejected(error) from error
    except (OSError, RuntimeError):
        # The library cannot parse SPARQL without running it, and a sound text may fail to run.
        if case.syntax.endswith("-syntax"):
            return b""
        raise


serve(read, "pyoxigraph", ox.__version__, [*FORMATS, *SPARQL], emits="rdf")

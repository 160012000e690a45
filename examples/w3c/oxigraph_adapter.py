"""pyoxigraph as a parser of the five RDF syntaxes. oxigraph_sparql.py adds SPARQL."""

import pyoxigraph as ox
from cxtm_adapter import Case, Rejected, serve

FORMATS = {
    "turtle": ox.RdfFormat.TURTLE,
    "trig": ox.RdfFormat.TRIG,
    "n-triples": ox.RdfFormat.N_TRIPLES,
    "n-quads": ox.RdfFormat.N_QUADS,
    "rdf-xml": ox.RdfFormat.RDF_XML,
}


def parse(case: Case) -> str:
    syntax = FORMATS[case.syntax]
    try:
        quads = ox.parse(path=case.path, format=syntax, base_iri=case.base)
        return "".join(f"{quad} .\n" for quad in quads)
    except SyntaxError as error:
        raise Rejected(error) from error


if __name__ == "__main__":
    serve(parse, "pyoxigraph", ox.__version__, list(FORMATS), emits="rdf")

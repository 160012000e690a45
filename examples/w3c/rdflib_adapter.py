"""rdflib as a parser of the five RDF syntaxes."""

from xml.sax import SAXException

import rdflib
from cxtm_adapter import Case, Rejected, serve
from rdflib.exceptions import ParserError

FORMATS = {
    "turtle": "turtle",
    "trig": "trig",
    "n-triples": "nt",
    "n-quads": "nquads",
    "rdf-xml": "xml",
}
# By default the library rewrites literals, such as "01"^^xsd:integer.
rdflib.NORMALIZE_LITERALS = False


def parse(case: Case) -> str:
    dataset = rdflib.Dataset()
    try:
        dataset.parse(case.path, format=FORMATS[case.syntax], publicID=case.base)
    except (SyntaxError, ValueError, ParserError, SAXException) as error:
        raise Rejected(error) from error
    # A syntax test ignores the output, so what cannot be written is left to the comparison.
    try:
        return dataset.serialize(format="nquads")
    except Exception as error:  # noqa: BLE001
        return f"not written: {error!r}"


serve(parse, "rdflib", rdflib.__version__, list(FORMATS), emits="rdf")

"""pySHACL as a validator. It prints its whole report, and the kit takes what counts."""

import pyshacl
import rdflib
from cxtm_adapter import Case, Rejected, serve
from pyshacl.errors import ReportableRuntimeError


def load(case: Case, name: str) -> rdflib.Graph:
    # rdflib would rewrite literals, and pySHACL turns that on again at every validation.
    rdflib.NORMALIZE_LITERALS = False
    (file,) = case.inputs[name]
    return rdflib.Graph().parse(file["path"], publicID=file["base"])


def validate(case: Case) -> str:
    data, shapes = load(case, "data"), load(case, "shapes")
    try:
        _, report, _ = pyshacl.validate(data, shacl_graph=shapes)
    except ReportableRuntimeError as error:
        raise Rejected(error) from error
    # The library returns some failures in place of the report.
    if not isinstance(report, rdflib.Graph):
        raise Rejected(report)
    return report.serialize(format="nt")


serve(validate, "pySHACL", pyshacl.__version__, ["shacl"], emits="rdf")

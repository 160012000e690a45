"""shacl-rules as an engine for SRL. It needs Python 3.13."""

from pathlib import Path

import rdflib
import srl
from cxtm_adapter import Case, Rejected, serve
from srl.ast import validate_rule_set_well_formedness

SYNTAXES = ["srl-syntax", "srl-wellformed", "srl-stratification", "srl-eval"]
# Building the parser takes seconds, so all cases share one.
PARSER = srl.SRLParser()


def read(case: Case) -> str:
    try:
        rules = PARSER.parse(Path(case.path).read_bytes().decode())
        if case.syntax == "srl-syntax":
            return ""
        validate_rule_set_well_formedness(rules)
        if case.syntax == "srl-wellformed":
            return ""
        engine = srl.RuleEngine(rules, resolve_imports=False)
        engine.stratify()
    except srl.ParseError as error:
        raise Rejected(error, check="syntax") from error
    except srl.WellFormednessError as error:
        raise Rejected(error, check="wellformed") from error
    except srl.StratificationError as error:
        raise Rejected(error, check="stratification") from error
    if case.syntax == "srl-stratification":
        return ""
    (file,) = case.inputs["data"]
    data = rdflib.Graph().parse(file["path"], publicID=file["base"])
    inferred = engine.evaluate(data, inplace=False, results_only=True)
    return inferred.serialize(format="nt")


serve(read, "shacl-rules", srl.__version__, SYNTAXES, emits="rdf")

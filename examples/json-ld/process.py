"""Expands JSON-LD, and converts it to and from RDF, with PyLD: for the preset json-ld."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

from cxtm_adapter import Case, Rejected, serve
from pyld import jsonld  # type: ignore[import-untyped]


def read(case: Case) -> str:
    path, folder = Path(case.path), case.base.rpartition("/")[0] + "/"

    def load(url: str, _options: object = None) -> dict[str, Any]:
        file = path if url == case.base else path.parent / url.removeprefix(folder)
        document = json.loads(file.read_bytes())
        return {"contextUrl": None, "documentUrl": url, "document": document}

    options = case.json("options")
    options.update(documentLoader=load, format="application/n-quads")
    if "expandContext" in options:
        options["expandContext"] = folder + options["expandContext"]
    try:
        if case.syntax == "fromRdf":
            return json.dumps(jsonld.from_rdf(case.text(), options))
        if case.syntax == "toRdf":
            return str(jsonld.to_rdf(case.base, options))
        return json.dumps(jsonld.expand(case.base, options))
    except jsonld.JsonLdError as error:
        cause: Any = error
        while cause and not getattr(cause, "code", None):
            cause = cause.__cause__
        raise Rejected(error.args[0], cause and cause.code) from error


serve(read, "PyLD", version("PyLD"), ["expand", "toRdf", "fromRdf"], emits="json")

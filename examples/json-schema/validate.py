"""The package jsonschema, for the presets json-schema and json-schema-optional."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jsonschema
from cxtm_adapter import Case, Rejected, serve
from referencing import Registry, Resource
from referencing.jsonschema import DRAFT7, DRAFT202012

DRAFTS: dict[str, Any] = {
    "draft7": (jsonschema.Draft7Validator, DRAFT7),
    "draft2020-12": (jsonschema.Draft202012Validator, DRAFT202012),
}


def load(path: str) -> Any:
    return json.loads(Path(path).read_bytes())


def read(case: Case) -> str:
    validator, specification = DRAFTS[case.syntax]
    paths = {name: files[0]["path"] for name, files in case.inputs.items()}

    def retrieve(uri: str) -> Resource[Any]:
        path = uri.replace("http://localhost:1234", paths["remotes"], 1)
        return Resource.from_contents(load(path), specification)

    options: dict[str, Any] = {"retrieve": retrieve}
    formats = validator.FORMAT_CHECKER if load(paths["assert-formats"]) else None
    registry = Registry(**options)
    schema = validator(load(paths["schema"]), registry=registry, format_checker=formats)
    if error := next(schema.iter_errors(load(paths["data"])), None):
        raise Rejected(error.message)
    return ""


serve(read, "jsonschema", version("jsonschema"), list(DRAFTS))

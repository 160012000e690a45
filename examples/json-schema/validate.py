"""Exits with 0 if DATA is valid and 65 if not: validate.py DRAFT SCHEMA DATA REMOTES."""

import json
import sys
from pathlib import Path
from typing import Any

import jsonschema
from referencing import Registry, Resource
from referencing.jsonschema import DRAFT7, DRAFT202012

DRAFTS: dict[str, Any] = {
    "draft7": (jsonschema.Draft7Validator, DRAFT7),
    "draft2020-12": (jsonschema.Draft202012Validator, DRAFT202012),
}
draft, schema, data, remotes = sys.argv[1:]
if draft not in DRAFTS:
    sys.exit(69)
validator, specification = DRAFTS[draft]


def load(path: str) -> Any:
    return json.loads(Path(path).read_bytes())


def retrieve(uri: str) -> Resource[Any]:
    path = uri.replace("http://localhost:1234", remotes, 1)
    return Resource.from_contents(load(path), specification)


options: dict[str, Any] = {"retrieve": retrieve}
errors = validator(load(schema), registry=Registry(**options)).iter_errors(load(data))
if error := next(errors, None):
    print(error.message, file=sys.stderr)
    sys.exit(65)

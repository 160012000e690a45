"""Parses a field with http_sfv, for the preset structured-fields."""

import json
from typing import Any

import http_sfv
from cxtm_adapter import Case, Rejected, serve


def read(case: Case) -> str:
    lines = case.json("raw")
    field: Any = http_sfv.structures[case.text("type")]()
    try:
        field.parse(", ".join(lines).encode())
    except ValueError as error:
        raise Rejected(error.__cause__ or error) from error
    # Decimals are the only values that `json` cannot write.
    return json.dumps(field.to_json(), default=float)


serve(read, "http_sfv", http_sfv.__version__, ["structured-fields"], emits="json")

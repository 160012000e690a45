"""Parses a field with http_sfv, for the preset structured-fields."""

import json
from pathlib import Path
from typing import Any

import http_sfv
from cxtm_adapter import Case, Rejected, serve


def read(case: Case) -> str:
    lines = json.loads(Path(case.input("raw")).read_bytes())
    field: Any = http_sfv.structures[Path(case.input("type")).read_text()]()
    try:
        field.parse(", ".join(lines).encode())
    except ValueError as error:
        raise Rejected(error.__cause__ or error) from error
    # Decimals are the only values that `json` cannot write.
    return json.dumps(field.to_json(), default=float)


serve(read, "http_sfv", http_sfv.__version__, ["structured-fields"], emits="json")

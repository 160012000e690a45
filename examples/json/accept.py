"""Parses JSON with Python's own module, for the preset json."""

import json
import platform

from cxtm_adapter import Case, Rejected, serve


def read(case: Case) -> str:
    try:
        json.loads(case.bytes())
    except ValueError as error:
        raise Rejected(error) from error
    return ""


serve(read, "json", platform.python_version(), ["json"])

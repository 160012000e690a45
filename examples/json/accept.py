"""Parses JSON with Python's own module, for the preset json."""

import json
import platform
from pathlib import Path

from cxtm_adapter import Case, Rejected, serve


def read(case: Case) -> str:
    try:
        json.loads(Path(case.path).read_bytes())
    except ValueError as error:
        raise Rejected(error) from error
    return ""


serve(read, "json", platform.python_version(), ["json"])

"""Runs a query with python-jsonpath, for the preset jsonpath."""

import json
from importlib.metadata import version

import jsonpath
from cxtm_adapter import Case, Rejected, serve


def read(case: Case) -> str:
    try:
        query = jsonpath.compile(case.text("selector"))
    except jsonpath.JSONPathError as error:
        raise Rejected(error) from error
    # Given a string, the library reads it as JSON.
    nodes = list(query.finditer(case.text("document")))
    values, paths = [it.obj for it in nodes], [it.path for it in nodes]
    return json.dumps({"values": values, "paths": paths})


serve(read, "python-jsonpath", version("python-jsonpath"), ["jsonpath"], emits="json")

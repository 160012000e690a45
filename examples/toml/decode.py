"""Reads TOML on standard input and prints toml-test's tagged JSON: decode.py [MODULE]."""

import datetime
import importlib
import json
import sys


def tagged(value: object) -> object:
    if isinstance(value, dict):
        return {key: tagged(item) for key, item in value.items()}
    if isinstance(value, list):
        return [tagged(item) for item in value]
    if isinstance(value, datetime.datetime):
        kind = "datetime" if value.tzinfo else "datetime-local"
    elif isinstance(value, datetime.date | datetime.time):
        kind = f"{type(value).__name__}-local"
    else:
        kinds = {bool: "bool", int: "integer", float: "float", str: "string"}
        kind = kinds[type(value)]
    return {"type": kind, "value": str(value)}


parser = importlib.import_module(sys.argv[1] if sys.argv[1:] else "tomllib")
try:
    document = parser.loads(sys.stdin.buffer.read().decode("utf-8"))
except ValueError as error:
    print(error, file=sys.stderr)
    sys.exit(65)
print(json.dumps(tagged(document)))

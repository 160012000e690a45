"""Writes tagged JSON as TOML with the package toml, for the preset toml-encoder."""

from collections.abc import Callable
from datetime import date, datetime, time
from importlib.metadata import version
from typing import Any

import toml
from cxtm_adapter import Case, serve

TYPES: dict[str, Callable[[str], object]] = {
    "string": str,
    "integer": int,
    "float": float,
    "bool": lambda text: text == "true",
    "datetime": datetime.fromisoformat,
    "datetime-local": datetime.fromisoformat,
    "date-local": date.fromisoformat,
    "time-local": time.fromisoformat,
}


def untagged(value: Any) -> Any:
    if isinstance(value, list):
        return [untagged(item) for item in value]
    if isinstance(value.get("type"), str):
        return TYPES[value["type"]](value["value"])
    return {key: untagged(item) for key, item in value.items()}


def read(case: Case) -> str:
    return toml.dumps(untagged(case.json()))


serve(read, "toml", version("toml"), ["toml-encoder"], emits="toml")

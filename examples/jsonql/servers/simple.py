"""A simple server: it chooses a schema for each request, and obeys the parser's test headers."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jsonql import JsonQLQuery, JsonQLSchema, Parser, ParserOptions, load_schema
from jsonql.adapters import AdapterError

DEFAULT_SCHEMA = os.environ.get("JSONQL_SCHEMA_PATH", "../../fixtures/standard/schema.json")
load = cache(load_schema)


def hooks() -> dict[str, Any]:
    return {
        "tables": list(load(DEFAULT_SCHEMA).tables),
        "schema_resolver": schema_for,
        "before_parse": enforce_parser_options,
        "before_query": refuse_unknown_fields,
    }


def schema_for(request: Any) -> JsonQLSchema:
    folder = request.headers.get("X-JSONQL-Test-Path")
    if folder and (file := Path(folder, "schema.json")).is_file():
        return load(str(file))
    return load(DEFAULT_SCHEMA)


def enforce_parser_options(body: Any, request: Any) -> Any:
    def listed(name: str) -> list[str]:
        items = request.headers.get(f"X-Test-Parser-{name}", "").split(",")
        return [item.strip() for item in items if item.strip()]

    options = ParserOptions(
        max_limit=int(request.headers.get("X-Test-Parser-MaxLimit", "0")),
        allowed_fields=listed("AllowedFields"),
        allowed_includes=listed("AllowedIncludes"),
    )
    # The SDK's adapters take no such options, so its parser is asked once beforehand.
    if options != ParserOptions():
        Parser(options).parse(body)
    return body


def refuse_unknown_fields(query: Any, request: Any) -> Any:
    if isinstance(query, JsonQLQuery) and request.headers.get("X-Test-Validate") == "strict":
        table = schema_for(request).tables.get(query.from_table)
        sorted_by = (key.removeprefix("-") for key in query.sort)
        for name in (*query.fields, *sorted_by, *filtered_by(query.where or {})):
            if table is None or name not in table.fields:
                raise AdapterError(400, f"Unknown field: {name}")
    return query


def filtered_by(condition: dict[str, Any]) -> Iterator[str]:
    for key, value in condition.items():
        if key in ("and", "or", "not"):
            for inner in value if isinstance(value, list) else [value]:
                yield from filtered_by(inner)
        else:
            yield key

"""A lifecycle server: one table, and the eight hooks that test headers switch on.

A hook gets the SDK's work so far and the framework's request, and returns the former.
"""

import secrets
from collections.abc import Callable
from typing import Any

from jsonql import JsonQLQuery, parse_schema
from jsonql.adapters import AdapterError, build_rest_mutation, get_id_from_query

COLUMNS = {"id": "integer", "name": "string", "role": "string", "score": "integer"}
USERS = {"fields": {name: {"type": kind} for name, kind in COLUMNS.items()}}


def hooks(parameters: Callable[[Any], Any]) -> dict[str, Any]:
    def before_parse(body: Any, request: Any) -> Any:
        if "id" not in parameters(request):
            return body
        return build_rest_mutation(request.method, parameters(request), body) or body

    def after_delete(result: Any, request: Any) -> Any:
        if asks(request, "Hook-AfterDelete", "confirm"):
            return {"deleted": True, "id": get_id_from_query(parameters(request))}
        return result

    functions = [before_query, after_query, before_create, after_create]
    functions += [before_update, after_update, before_delete, after_delete, before_parse]
    schema = parse_schema({"tables": {"users": USERS}})
    return {"schema": schema, "tables": ["users"], **{it.__name__: it for it in functions}}


def asks(request: Any, header: str, value: str) -> bool:
    return bool(request.headers.get(f"X-Test-{header}") == value)


def fail_if_asked(request: Any, hook: str, status: int) -> None:
    if asks(request, "Hook-Fail", hook):
        raise AdapterError(status, f"the hook {hook} failed")


def before_query(query: Any, request: Any) -> Any:
    if isinstance(query, JsonQLQuery) and asks(request, "Role", "user"):
        only_users = {"role": {"eq": "user"}}
        query.where = {"and": [query.where, only_users]} if query.where else only_users
    return query


def after_query(result: Any, request: Any) -> Any:
    if asks(request, "Transform", "upper") and isinstance(result.get("data"), list):
        for row in result["data"]:
            if isinstance(row.get("name"), str):
                row["name"] = row["name"].upper()
    return result


def before_create(mutation: Any, request: Any) -> Any:
    fail_if_asked(request, "beforeCreate", 400)
    if asks(request, "Hook-Modify", "beforeCreate") and mutation.data.get("name") == "OriginalName":
        mutation.data["name"] = "ModifiedName"
    mutation.data.setdefault("id", 1000 + secrets.randbelow(10**9))
    return mutation


def after_create(result: Any, request: Any) -> Any:
    if asks(request, "Hook-Modify", "beforeCreate"):
        return {"data": {"name": "ModifiedName"}}
    return result


def before_update(mutation: Any, request: Any) -> Any:
    fail_if_asked(request, "beforeUpdate", 403)
    if asks(request, "Hook-Modify", "beforeUpdate"):
        mutation.patch["score"] = 999
    return mutation


def after_update(result: Any, request: Any) -> Any:
    if asks(request, "Hook-Modify", "beforeUpdate"):
        result = {"data": {"score": 999}}
    if asks(request, "Hook-AfterUpdate", "mark"):
        result["updated"] = True
    return result


def before_delete(mutation: Any, request: Any) -> Any:
    fail_if_asked(request, "beforeDelete", 403)
    return mutation

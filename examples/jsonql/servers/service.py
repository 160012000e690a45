"""What both servers share: the SDK's options, and the hooks that test headers switch on.

X-Test-Role: admin    may select users' salaries
X-Test-Role: guest    sees only active users, and may change nothing (403)
X-Test-Hook-Fail: H   makes the hook H refuse the request (400)
"""

import copy
import os
from collections.abc import Callable
from typing import Any

from jsonql import JsonQLQuery, create_driver_with_dsn, must_load_schema
from jsonql.adapters import AdapterError, AdapterOptions, build_rest_mutation

# A hook gets the SDK's work so far and the framework's request, and returns the former.
Hook = Callable[[Any, Any], Any]


def options(query_string: Callable[[Any], Any]) -> AdapterOptions:
    """The options for a framework; `query_string` gives the parameters of its requests."""
    schema = must_load_schema(os.environ["JSONQL_SCHEMA_PATH"])
    admin_schema = copy.deepcopy(schema)
    admin_schema.tables["users"].fields["salary"].allow_select = True

    def address_by_id(body: Any, request: Any) -> Any:
        parameters = query_string(request)
        if "id" not in parameters:
            return body
        return build_rest_mutation(request.method, parameters, body) or body

    return AdapterOptions(
        driver=driver(),
        schema_resolver=lambda request: admin_schema if role(request) == "admin" else schema,
        tables=list(schema.tables),
        mutation_status=lambda operation, _: 201 if operation == "create" else 200,
        before_parse=address_by_id,
        before_query=failing("beforeQuery", hide_inactive_users),
        after_query=failing("afterQuery", lambda result, _: result),
        before_create=failing("beforeCreate", refuse_guests),
        before_update=failing("beforeUpdate", refuse_guests),
        before_delete=failing("beforeDelete", refuse_guests),
    )


def driver() -> Any:
    """The SDK's own driver for DB_TYPE and DB_DSN."""
    created = create_driver_with_dsn(os.environ["DB_TYPE"], os.environ["DB_DSN"])
    if created.dialect == "sqlite":
        # The SDK does not roll back a failed write. Without autocommit that leaves the
        # database locked, and no later fixture could be loaded.
        created._conn.isolation_level = None
    return created


def failing(name: str, hook: Hook) -> Hook:
    """`hook`, unless the request asks for the hook of this name to fail."""

    def run(work: Any, request: Any) -> Any:
        if request.headers.get("X-Test-Hook-Fail") == name:
            raise AdapterError(400, f"the hook {name} failed")
        return hook(work, request)

    return run


def hide_inactive_users(statement: Any, request: Any) -> Any:
    asks_for_users = isinstance(statement, JsonQLQuery) and statement.from_table == "users"
    if asks_for_users and role(request) == "guest":
        statement.where = {"and": [statement.where or {}, {"active": True}]}
    return statement


def refuse_guests(statement: Any, request: Any) -> Any:
    if role(request) == "guest":
        raise AdapterError(403, "guests may not change data")
    return statement


def role(request: Any) -> str:
    return str(request.headers.get("X-Test-Role", ""))

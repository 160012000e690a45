"""What the three servers share: the port, the database, and the hooks of their kind."""

import os
import sys
from collections.abc import Callable
from typing import Any

import lifecycle
import simple
from jsonql import create_driver, must_connect_mongo
from jsonql.adapters import AdapterOptions, MongoAdapterOptions

PORT = int(os.environ.get("PORT", "8080"))
DB_TYPE = os.environ.get("DB_TYPE", "postgres")
IS_MONGO = DB_TYPE == "mongodb"


def options(parameters: Callable[[Any], Any]) -> Any:
    """The SDK's options for the kind of server named on the command line.

    `parameters` gives the query string of the framework's request.
    """
    if sys.argv[1:] not in (["simple"], ["lifecycle"]):
        sys.exit(f"usage: {sys.argv[0]} simple|lifecycle")
    hooks = simple.hooks() if sys.argv[1] == "simple" else lifecycle.hooks(parameters)
    if IS_MONGO:
        name = os.environ.get("DB_NAME", "jsonql_test")
        _, database = must_connect_mongo(os.environ["DB_DSN"], name)
        return MongoAdapterOptions(database=database, **hooks)
    return AdapterOptions(
        driver=create_driver(DB_TYPE),
        mutation_status=lambda operation, _: 201 if operation == "create" else 200,
        **hooks,
    )

"""Loads the data.json named on the command line into the database of DB_TYPE.

Its tables are dropped and made afresh, with a column for each member of their rows.
"""

import json
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

Rows = list[dict[str, Any]]

TYPES = {bool: "BOOLEAN", int: "INTEGER", float: "DECIMAL(10, 2)", str: "VARCHAR(200)"}
# For each dialect: the type of `id`, the type of JSON, and the mark of a parameter.
DIALECTS = {
    "sqlite": ("INTEGER", "TEXT", "?"),
    "postgres": ("SERIAL", "JSONB", "%s"),
    "mysql": ("INTEGER AUTO_INCREMENT", "JSON", "%s"),
}


def connect(dialect: str) -> Any:
    # A driver is imported only for its own database, so SQLite needs no package.
    if dialect == "sqlite":
        return sqlite3.connect(os.environ["DB_FILENAME"])
    if dialect == "postgres":
        import psycopg2

        return psycopg2.connect(os.environ["DB_DSN"])
    import pymysql

    dsn = urlsplit(os.environ["DB_DSN"])
    return pymysql.connect(
        host=dsn.hostname,
        port=dsn.port or 3306,
        user=unquote(dsn.username or ""),
        password=unquote(dsn.password or ""),
        database=dsn.path.lstrip("/"),
    )


def load_table(cursor: Any, dialect: str, table: str, rows: Rows) -> None:
    id_type, json_type, mark = DIALECTS[dialect]
    columns = {
        name: TYPES.get(type(value), json_type)
        for row in rows
        for name, value in row.items()
        if value is not None
    }
    columns["id"] = f"{id_type} PRIMARY KEY"
    cursor.execute(f"DROP TABLE IF EXISTS {table}")
    cursor.execute(f"CREATE TABLE {table} ({', '.join(map(' '.join, columns.items()))})")
    for row in rows:
        cursor.execute(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join(mark for _ in row)})",
            [json.dumps(value) if isinstance(value, dict) else value for value in row.values()],
        )
    if dialect == "postgres":
        # Its counter, unlike the others', does not follow the ids that were given.
        cursor.execute(f"SELECT setval('{table}_id_seq', MAX(id)) FROM {table}")


def load_collections(tables: dict[str, Rows]) -> None:
    import pymongo

    client: pymongo.MongoClient[Any] = pymongo.MongoClient(os.environ["DB_DSN"])
    with client:
        database = client[os.environ.get("DB_NAME", "jsonql_test")]
        for table, rows in tables.items():
            database.drop_collection(table)
            database[table].insert_many(rows)


def main() -> None:
    tables = json.loads(Path(sys.argv[1]).read_bytes())
    dialect = os.environ.get("DB_TYPE", "postgres")
    if dialect == "mongodb":
        load_collections(tables)
    elif dialect in DIALECTS:
        with closing(connect(dialect)) as connection:
            for table, rows in tables.items():
                load_table(connection.cursor(), dialect, table, rows)
            connection.commit()
    else:
        sys.exit(f"DB_TYPE is {dialect}, but must be one of {', '.join(DIALECTS)} or mongodb")


if __name__ == "__main__":
    main()

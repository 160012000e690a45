"""Loads the data.json named on the command line into the database of DB_TYPE.

Its tables are dropped and made afresh, with a column for each member of their rows. So the database
must be an SQLite file that this program makes or has made, or be handed over in DROP_TABLES_IN.
"""

import argparse
import json
import os
import sqlite3
import sys
from contextlib import closing, suppress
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
# SQLite keeps an application's id in a file's header. This one marks the files that we made.
APPLICATION_ID = b"JQLt"
APPLICATION_ID_OFFSET = 68


def setting(name: str) -> str:
    return os.environ.get(name) or sys.exit(f"{name} is not set")


def mongodb_name() -> str:
    return os.environ.get("DB_NAME", "jsonql_test")


def require_handover(database: str, variables: str) -> None:
    """Exits unless the user has given up this very database.

    A plain yes, left in the environment, would also hold for whatever DB_DSN names tomorrow.
    """
    if os.environ.get("DROP_TABLES_IN") != database:
        # The message names only variables, since a DSN may hold a password.
        sys.exit(
            "Nothing was changed, since provision.py did not make this database. "
            f'If its tables may be dropped, set DROP_TABLES_IN="{variables}".'
        )


def connect_sqlite(start: Path) -> sqlite3.Connection:
    name = setting("DB_FILENAME")
    file = (start / name).absolute()
    # The header is read as bytes, since SQLite may write to a file that it merely opens.
    with suppress(FileNotFoundError), file.open("rb") as stream:
        # A server that starts before its database exists leaves an empty file.
        if header := stream.read(APPLICATION_ID_OFFSET + len(APPLICATION_ID)):
            if header[APPLICATION_ID_OFFSET:] != APPLICATION_ID:
                require_handover(name, "$DB_FILENAME")
            return sqlite3.connect(file)
    connection = sqlite3.connect(file)
    connection.execute(f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID, 'big')}")
    return connection


def connect(dialect: str, start: Path) -> Any:
    # A driver is imported only for its own database, so SQLite needs no package.
    if dialect == "sqlite":
        return connect_sqlite(start)
    require_handover(setting("DB_DSN"), "$DB_DSN")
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
    require_handover(f"{setting('DB_DSN')} {mongodb_name()}", "$DB_DSN ${DB_NAME-jsonql_test}")
    import pymongo

    client: pymongo.MongoClient[Any] = pymongo.MongoClient(os.environ["DB_DSN"])
    with client:
        database = client[mongodb_name()]
        for table, rows in tables.items():
            database.drop_collection(table)
            database[table].insert_many(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--relative-to", type=Path, default=Path(), help="where a relative DB_FILENAME starts"
    )
    options = parser.parse_args()
    tables = json.loads(options.data.read_bytes())
    dialect = os.environ.get("DB_TYPE", "postgres")
    if dialect == "mongodb":
        load_collections(tables)
    elif dialect in DIALECTS:
        with closing(connect(dialect, options.relative_to)) as connection:
            for table, rows in tables.items():
                load_table(connection.cursor(), dialect, table, rows)
            connection.commit()
    else:
        sys.exit(f"DB_TYPE is {dialect}, but must be one of {', '.join(DIALECTS)} or mongodb")


if __name__ == "__main__":
    main()

"""Replaces the data in DB_DSN with the fixture named on the command line."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import psycopg2

files = [Path(__file__).with_name("tables.sql"), Path(sys.argv[1])]
script = "\n".join(file.read_text(encoding="utf-8") for file in files)

if os.environ["DB_TYPE"] == "sqlite":
    with closing(sqlite3.connect(os.environ["DB_DSN"])) as database:
        database.executescript(f"BEGIN;\n{script}\nCOMMIT;")
else:
    with closing(psycopg2.connect(os.environ["DB_DSN"])) as connection, connection:
        connection.cursor().execute(script)

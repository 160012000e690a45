"""Throw-away databases on free loopback ports, each with a password for one run.

Each function starts one, which lasts as long as `running`, and gives the contract's variables.
DROP_TABLES_IN hands the database over to provision.py.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from glob import glob
from pathlib import Path
from typing import Any

import psycopg2
import pymongo
import pymysql

Variables = dict[str, str]

NAME = "jsonql_test"
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


class Unavailable(Exception):
    """A database's programs are not installed."""


def find(name: str, package: str) -> str:
    # Debian keeps these programs off a user's PATH.
    folders = [*os.get_exec_path(), *glob("/usr/lib/postgresql/*/bin"), "/usr/sbin"]
    if found := shutil.which(name, path=os.pathsep.join(folders)):
        return os.path.abspath(found)
    raise Unavailable(f"{name} was not found; it is in {package}")


class Server:
    """A folder, a port and a password, and the programs that use them."""

    def __init__(self, running: ExitStack, user: str | None = None) -> None:
        self.running, self.user = running, user
        self.folder = Path(running.enter_context(tempfile.TemporaryDirectory(prefix="jsonql-")))
        self.password = secrets.token_hex()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        if user:
            shutil.chown(self.folder, user)

    def address(self, scheme: str, database: str = "") -> str:
        return f"{scheme}://jsonql:{self.password}@127.0.0.1:{self.port}/{database}"

    def start(self, *command: str) -> subprocess.Popen[bytes]:
        with (self.folder / "log").open("ab") as log:
            # In a session of its own it does not get the Ctrl-C that is meant for the kit.
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                user=self.user,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.running.callback(process.wait)
        self.running.callback(process.terminate)
        return process

    def run(self, *command: str) -> None:
        if self.start(*command).wait() != 0:
            self.fail(command[0])

    def serve(self, *command: str, connect: Callable[[], object]) -> None:
        process, deadline = self.start(*command), time.monotonic() + 120
        while process.poll() is None and time.monotonic() < deadline:
            try:
                connect()
                return
            except (psycopg2.Error, pymysql.Error, pymongo.errors.PyMongoError):
                time.sleep(0.2)
        self.fail(command[0])

    def fail(self, program: str) -> None:
        log = (self.folder / "log").read_text(encoding="utf-8", errors="replace")
        print(f"{log}\n{program} failed", file=sys.stderr)
        sys.exit(2)


def sqlite(_: ExitStack) -> Variables:
    file = "{scratch}/data.db"
    return {"DB_FILENAME": file, "DROP_TABLES_IN": file}


def postgres(running: ExitStack) -> Variables:
    initdb, program = (find(name, "Debian's postgresql") for name in ("initdb", "postgres"))
    # PostgreSQL refuses to run as root.
    server = Server(running, "nobody" if IS_ROOT else None)
    (server.folder / "password").write_text(server.password, encoding="utf-8")
    options = "-D data -U jsonql --pwfile password -A scram-sha-256 -E UTF8 --locale C --no-sync"
    server.run(initdb, *options.split())
    dsn = server.address("postgresql", "postgres")
    options = f"-D data -F -h 127.0.0.1 -p {server.port} -c unix_socket_directories="
    server.serve(program, *options.split(), connect=lambda: psycopg2.connect(dsn).close())
    return {"DB_DSN": dsn, "DROP_TABLES_IN": dsn}


def mysql(running: ExitStack) -> Variables:
    names = ("mariadb-install-db", "mariadbd")
    install, program = (find(name, "Debian's mariadb-server") for name in names)
    server = Server(running)
    common = ["--no-defaults", f"--datadir={server.folder}/data", "--innodb-log-file-size=4M"]
    common += ["--user=root"] if IS_ROOT else []
    server.run(install, *common, "--skip-test-db", "--skip-name-resolve")
    (server.folder / "init.sql").write_text(
        f"CREATE DATABASE {NAME} CHARACTER SET utf8mb4;\n"
        f"GRANT ALL ON {NAME}.* TO jsonql@'127.0.0.1' IDENTIFIED BY '{server.password}';\n",
        encoding="utf-8",
    )
    server.serve(
        program,
        *common,
        *("--bind-address=127.0.0.1", f"--port={server.port}", "--skip-name-resolve"),
        *(f"--socket={server.folder}/socket", f"--init-file={server.folder}/init.sql"),
        connect=lambda: pymysql.connect(
            host="127.0.0.1", port=server.port, user="jsonql", password=server.password
        ).close(),
    )
    dsn = server.address("mysql", NAME)
    return {"DB_DSN": dsn, "DROP_TABLES_IN": dsn}


def mongodb(running: ExitStack) -> Variables:
    program = find("mongod", "conda-forge's mongodb")
    server = Server(running)

    def create_user() -> None:
        # MongoDB lets a local client create the first user without a password.
        client: pymongo.MongoClient[Any] = pymongo.MongoClient("127.0.0.1", server.port)
        with client, pymongo.timeout(5):
            client.admin.command("createUser", "jsonql", pwd=server.password, roles=["root"])

    options = f"--dbpath . --bind_ip 127.0.0.1 --port {server.port} --auth --nounixsocket"
    server.serve(program, *options.split(), connect=create_user)
    dsn = server.address("mongodb")
    return {"DB_DSN": dsn, "DB_NAME": NAME, "DROP_TABLES_IN": f"{dsn} {NAME}"}


# The keys are the values of DB_TYPE.
DATABASES = {start.__name__: start for start in (sqlite, postgres, mysql, mongodb)}

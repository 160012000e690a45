"""Runs each suite on each framework and database. Other arguments go to `cxtm check`."""

import argparse
import json
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from databases import DATABASES, Unavailable, Variables

EXAMPLE = Path(__file__).resolve().parent
FRAMEWORKS = ["flask", "fastapi", "django"]
# The contract runs lifecycle servers on PostgreSQL only. SQLite lets them run on any machine.
SUITES = {"simple": list(DATABASES), "lifecycle": ["sqlite", "postgres"]}


def engine_file(framework: str, suite: str, database: str, variables: Variables) -> str:
    python = f'"{Path(sys.executable).as_posix()}" -B'
    example = EXAMPLE.as_posix()
    keys = {
        "version": "1.1.0",
        "description": f"jsonql-py behind {framework}, as a {suite} server on {database}",
        "homepage": "https://pypi.org/project/jsonql-py/",
        "language": "Python",
        "syntaxes": [f"jsonql-{suite}"],
        "transport": "http",
        "command": f'{python} "{example}/servers/{framework}_server.py" {suite}',
        "setup": f'{python} "{example}/provision.py" {{fixture}}',
        "known-failures-file": f"{example}/known-failures/{suite}-{database}.toml",
        "env.DB_TYPE": database,
        "env.JSONQL_SCHEMA_PATH": f"{example}/schemas/standard/schema.json",
        **{f"env.{name}": value for name, value in variables.items()},
    }
    # JSON's strings and lists are TOML's too.
    return "".join(f"{key} = {json.dumps(it, ensure_ascii=False)}\n" for key, it in keys.items())


def check(suite: str, databases: dict[str, Variables], options: argparse.Namespace) -> list[str]:
    """Writes the engine files for a suite, and gives the kit's arguments that run them."""
    # The engine files hold the passwords of this run.
    folder = options.out / suite
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    arguments = ["check", suite, "--root", str(EXAMPLE)]
    arguments += ["--report", f"html={folder}.html", "--report", f"json={folder}.json"]
    for database, variables in databases.items():
        for framework in dict.fromkeys(options.framework or FRAMEWORKS):
            file = folder / f"{framework}-{database}.toml"
            file.write_text(engine_file(framework, suite, database, variables), encoding="utf-8")
            arguments += ["--engine", str(file)]
    return arguments


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--suite", action="append", choices=list(SUITES))
    parser.add_argument("--framework", action="append", choices=FRAMEWORKS)
    parser.add_argument("--database", action="append", choices=list(DATABASES))
    parser.add_argument("--cxtm", default="cxtm", help="the kit")
    parser.add_argument("--out", type=Path, required=True, help="the folder for what is written")
    options, arguments = parser.parse_known_args()

    suites = dict.fromkeys(options.suite or SUITES)
    started, left_out, statuses = {}, [], []
    with ExitStack() as running:
        for database in dict.fromkeys(options.database or DATABASES):
            if not any(database in SUITES[suite] for suite in suites):
                continue
            try:
                started[database] = DATABASES[database](running)
            except Unavailable as reason:
                if options.database:
                    parser.error(f"cannot run {database}: {reason}")
                left_out.append(f"left out {database}: {reason}")
        for suite in suites:
            databases = {name: started[name] for name in SUITES[suite] if name in started}
            if not databases:
                left_out.append(f"left out {suite}: it runs on {' and '.join(SUITES[suite])}")
                continue
            command = [options.cxtm, *check(suite, databases, options), *arguments]
            kit = running.enter_context(subprocess.Popen(command))
            # The kit stops its servers before their databases go.
            running.callback(kit.terminate)
            statuses.append(kit.wait())
    for line in left_out:
        print(line, file=sys.stderr)
    # A run of nothing is no success.
    return max(statuses, key=abs, default=2)


if __name__ == "__main__":
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    sys.exit(main())

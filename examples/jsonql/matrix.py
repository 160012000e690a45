"""Runs both suites on each framework and database. Other arguments go to `cxtm check`."""

import argparse
import json
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from databases import DATABASES, Unavailable

EXAMPLE = Path(__file__).resolve().parent
FRAMEWORKS = ["flask", "fastapi", "django"]
# The contract runs lifecycle servers on PostgreSQL only. SQLite lets them run on any machine.
SUITES = {"simple": list(DATABASES), "lifecycle": ["sqlite", "postgres"]}


def engine_file(framework: str, suite: str, database: str, variables: dict[str, str]) -> str:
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--framework", action="append", choices=FRAMEWORKS)
    parser.add_argument("--database", action="append", choices=list(DATABASES))
    parser.add_argument("--cxtm", default="cxtm", help="the kit")
    parser.add_argument("--out", type=Path, required=True, help="the folder for what is written")
    options, arguments = parser.parse_known_args()
    # The engine files hold the passwords of this run.
    engines = options.out / "engines"
    engines.mkdir(mode=0o700, parents=True, exist_ok=True)
    command = [options.cxtm, "check", "--root", str(EXAMPLE)]
    command += ["--report", f"html={options.out}/matrix.html"]
    command += ["--report", f"json={options.out}/run.json"]

    left_out = []
    with ExitStack() as running:
        for database in dict.fromkeys(options.database or DATABASES):
            try:
                variables = DATABASES[database](running)
            except Unavailable as reason:
                if options.database:
                    parser.error(f"cannot run {database}: {reason}")
                left_out.append(f"left out {database}: {reason}")
                continue
            for suite in (suite for suite in SUITES if database in SUITES[suite]):
                for framework in dict.fromkeys(options.framework or FRAMEWORKS):
                    file = engines / f"{framework}-{suite}-{database}.toml"
                    text = engine_file(framework, suite, database, variables)
                    file.write_text(text, encoding="utf-8")
                    command += ["--engine", str(file)]
        check = running.enter_context(subprocess.Popen(command + arguments))
        # The kit stops its servers before their databases go.
        running.callback(check.terminate)
        status = check.wait()
    for line in left_out:
        print(line, file=sys.stderr)
    return status


if __name__ == "__main__":
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    sys.exit(main())

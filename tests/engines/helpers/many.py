"""Puts many cases to a helper, so that they are sent ahead, and checks the row of each.

The arguments are the kit, the engine's command, which runs `ordered.py` or `ordered.mjs`, and a key of RUNS.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

RESPONSES = {
    "throw": "crashed",
    "exit": "crashed",
    "hang": "timedOut",
    "late": "crashed",
}
ODD = [
    "path",
    "base",
    "bytes",
    "folder",
    "large",
    "huge",
    "loud",
    "copy",
    "fork",
    "stdin",
    "assign",
    *RESPONSES,
]
PRESET = """
model = "text"
[cases]
files = "cases.json"
read = "json"
jq = '''.[] | {name, expected, inputs: {order: .name, data, raw: file("raw"), lib: folder("lib")}}'''
"""

cxtm, command, run = sys.argv[1:]
# A thread races with the end of its case, so that order is given many times. It has a run of its
# own, since little is sent ahead to an engine that keeps asking for files.
RUNS = {"mixed": [*ODD, *["text"] * 600, *["large"] * 20], "threads": ["thread"] * 500}
orders = RUNS[run]
cases = []
for number, order in enumerate(orders):
    # The large ones fill every pipe in both directions, and the huge one is not sent inline.
    data = f"é𝄞\r\n{number}" * {"large": 20_000, "huge": 200_000}.get(order, 1)
    expected = {"bytes": "ff00", "folder": "shared", "base": "order.txt"}.get(
        order, data
    )
    cases.append({"name": f"{order} {number}", "data": data, "expected": expected})

with tempfile.TemporaryDirectory() as name:
    root = Path(name)
    (root / "lib").mkdir()
    (root / "lib/a").write_text("shared")
    (root / "raw").write_bytes(b"\xff\0")
    (root / "cases.json").write_text(json.dumps(cases))
    (root / "p.toml").write_text(PRESET)
    engine = f'transport = "json-lines"\ncommand = {json.dumps(command)}\ntimeout = 5'
    (root / "engine.toml").write_text(engine)
    options = "--preset p.toml --root . --engine engine.toml --report json=run.json"
    subprocess.run([cxtm, "check", "--quiet", *options.split()], cwd=root, check=False)
    rows = json.loads((root / "run.json").read_text())["cases"]

assert len(rows) == len(orders)
for row in rows:
    name = row["id"].removeprefix("p/in/")
    failure = RESPONSES.get(name.split()[0])
    found = (row["outcome"], row["response"])
    assert found == (("failed", failure) if failure else ("passed", "accepted")), row
    assert row["stderr"].startswith(f"log of {name}\n"), row
    assert row["stderr"].count("log of ") == 1 and "\x1e" not in row["stderr"], row

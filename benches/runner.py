"""Times `cxtm check` on many small cases, beside what the same work takes without the kit.

Run it with a Python that has html5lib, which it also uses for the engines.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent

PRESETS = {
    "keys": """
model = "text"
cases = { files = "cases.json", each = "/*", name = "{text:#/name}", expected = "text:#/output" }
inputs = { input = "text:#/input" }
""",
    "jq": """
model = "text"
cases = { files = "cases.json", read = "json", jq = '.[] | {name, input, expected: .output}' }
""",
}
ENGINE = """
from cxtm_adapter import serve
serve(lambda case: case.text().upper(), emits="text")
"""
BARE_ENGINE = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps({"id": request["id"], "output": request["input"].upper()}), flush=True)
"""
BARE_RUNNER = """
import json, subprocess, sys
pipe = subprocess.PIPE
engine = subprocess.Popen([sys.executable, "bare_engine.py"], stdin=pipe, stdout=pipe, text=True)
for number, case in enumerate(json.load(open("cases.json"))):
    engine.stdin.write(json.dumps({"id": number, "input": case["input"]}) + "\\n")
    engine.stdin.flush()
    assert json.loads(engine.stdout.readline())["output"] == case["output"]
"""
# What a maintainer would write: the example's own tokenizer, called in process, and `==`.
PLAIN_LOOP = r"""
import json, re, sys
from pathlib import Path
from tokens import tokenize

def unescaped(value):
    return json.loads(re.sub(r"\\\\u", r"\\u", json.dumps(value)))

passed = failed = 0
for path in sorted(Path(sys.argv[1], "tokenizer").glob("*.test")):
    for test in json.loads(path.read_bytes()).get("tests", []):
        if test.get("doubleEscaped"):
            test = unescaped(test)
        for state in test.get("initialStates", ["Data state"]):
            if tokenize(test["input"], state, test.get("lastStartTag", "")) == test["output"]:
                passed += 1
            else:
                failed += 1
print(f"{passed} passed, {failed} failed")
"""


class Bench:
    def __init__(self, cxtm: str, folder: Path, runs: int) -> None:
        self.cxtm, self.folder, self.runs = cxtm, folder, runs
        search = [
            REPOSITORY / "adapters/python",
            REPOSITORY / "examples/html5lib-tokenizer",
        ]
        self.environment = {
            **os.environ,
            "PYTHONPATH": os.pathsep.join(map(str, search)),
            # Every side loads compiled modules, and none are left in the repository.
            "PYTHONPYCACHEPREFIX": str(folder / "compiled"),
            "PYTHONDONTWRITEBYTECODE": "",
        }

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def write_engine(self, name: str, script: Path | str, jobs: int = 1) -> None:
        command = json.dumps(f"'{sys.executable}' '{script}'")
        self.write(
            name, f'transport = "json-lines"\ncommand = {command}\njobs = {jobs}\n'
        )

    def write_cases(self, count: int) -> None:
        # They are written one by one, since a child's peak memory starts at this process's.
        with (self.folder / "cases.json").open("w") as file:
            for number in range(count):
                text = f"the line of case {number}\n"
                case = {"name": f"case-{number}", "input": text, "output": text.upper()}
                file.write(("," if number else "[") + json.dumps(case))
            file.write("]")

    def run(self, command: list[str], says: str) -> tuple[float, int]:
        """Seconds and peak MiB of a command, whose output must hold `says`."""
        with tempfile.TemporaryFile("w+") as out:
            start = time.perf_counter()
            process = subprocess.Popen(
                command, stdout=out, cwd=self.folder, env=self.environment
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            out.seek(0)
            printed = out.read()
        if says not in printed or (status and not says):
            sys.exit(f"{command} failed, or did not say {says!r}:\n{printed[-2000:]}")
        return seconds, usage.ru_maxrss >> 10

    def in_turn(self, commands: list[list[str]], says: list[str]) -> list[float]:
        """The median seconds of each command. They take turns, so that noise hits all alike."""
        pairs = list(zip(commands, says, strict=True))
        rounds = [[self.run(*it)[0] for it in pairs] for _ in range(self.runs + 1)]
        return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]

    def kit(self, verb: str, preset: str, *more: str) -> list[str]:
        return [self.cxtm, verb, "--preset", f"{preset}.toml", "--root", ".", *more]


def row(
    work: str, seconds: float, yardstick: str, other: float, peak: str = ""
) -> None:
    cells = [work, f"{seconds:.2f} s", peak, f"{yardstick}, {other:.2f} s"]
    print("| " + " | ".join(cells) + f" | {seconds / other:.2f} |", flush=True)


def round_trips(bench: Bench, count: int) -> None:
    bench.write_cases(count)
    bench.write("bare_engine.py", BARE_ENGINE)
    checks = [bench.kit("check", it, "--engine", "engine.toml") for it in PRESETS]
    bare, *times = bench.in_turn(
        [[sys.executable, "-c", BARE_RUNNER], *checks],
        ["", *[f"{count} passed"] * len(checks)],
    )
    for preset, seconds in zip(PRESETS, times, strict=True):
        row(f"{count:,} one-line cases, {preset}", seconds, "bare round trips", bare)


def tokenizer(bench: Bench, suite: Path) -> None:
    loop = [sys.executable, "-c", PLAIN_LOOP, str(suite)]
    # The kit must find what the plain loop finds.
    totals = subprocess.check_output(loop, env=bench.environment, text=True).strip()
    checks = []
    for jobs in (1, 2):
        script = REPOSITORY / "examples/html5lib-tokenizer/tokens.py"
        bench.write_engine(f"tokens-{jobs}.toml", script, jobs)
        options = ["--preset", "html5lib-tokenizer", "--root", str(suite)]
        checks.append(
            [bench.cxtm, "check", *options, "--engine", f"tokens-{jobs}.toml"]
        )
    plain, one, two = bench.in_turn([loop, *checks], [totals] * 3)
    row("html5lib's tokenizer, one worker", one, "plain loop", plain)
    row("html5lib's tokenizer, two workers", two, "plain loop", plain)


def growth(bench: Bench, count: int) -> None:
    steps = {
        "`check` with a JSON report": [
            "check",
            "--engine",
            "engine.toml",
            "--report",
            "json=run.json",
        ],
        "`verify`": ["verify", "run.json"],
        "`verify` with the engine": ["verify", "run.json", "--engine", "engine.toml"],
    }
    for preset in PRESETS:
        results: dict[str, list[tuple[float, int]]] = {title: [] for title in steps}
        for size, runs in [(count // 10, bench.runs), (count, min(bench.runs, 3))]:
            bench.write_cases(size)
            for title, (verb, *more) in steps.items():
                command = bench.kit(verb, preset, *more)
                measured = [bench.run(command, f"{size} passed") for _ in range(runs)]
                results[title].append(statistics.median_low(measured))
        for title, [(tenth, _), (seconds, peak)] in results.items():
            work = f"{count:,} cases, {preset}: {title}"
            row(work, seconds, "a tenth as many", tenth, f"{peak} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("html5lib", type=Path, help="a checkout of html5lib-tests")
    parser.add_argument("--cxtm", default="cxtm", help="the binary to time")
    parser.add_argument(
        "--divide", type=int, default=1, help="divide the numbers of cases"
    )
    parser.add_argument(
        "--runs", type=int, default=7, help="take the median of so many"
    )
    parser.add_argument("--only", choices=["round-trips", "tokenizer", "growth"])
    options = parser.parse_args()
    cxtm = os.path.abspath(options.cxtm) if os.sep in options.cxtm else options.cxtm
    with tempfile.TemporaryDirectory() as name:
        bench = Bench(cxtm, Path(name), options.runs)
        for preset, text in PRESETS.items():
            bench.write(f"{preset}.toml", text)
        bench.write("engine.py", ENGINE)
        bench.write_engine("engine.toml", "engine.py")
        print("| Work | `cxtm` | Peak | Against | Ratio |\n|---|---|---|---|---|")
        if options.only in (None, "round-trips"):
            round_trips(bench, 20_000 // options.divide)
        if options.only in (None, "tokenizer"):
            tokenizer(bench, options.html5lib.resolve())
        if options.only in (None, "growth"):
            growth(bench, 200_000 // options.divide)


if __name__ == "__main__":
    main()

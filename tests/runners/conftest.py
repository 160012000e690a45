"""What the tests of the packages share. `.ci/checks/runners.sh` installs those, and runs these."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pytest

SUITES = Path(os.environ["SHARED"]) / "suites"


@dataclass
class Project:
    """A user's folder, in which commands run."""

    folder: Path

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def run(self, line: str, status: int = 0, typed: str = "") -> str:
        done = subprocess.run(
            shlex.split(line),
            cwd=self.folder,
            input=typed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=600,
            check=False,
        )
        assert done.returncode == status, done.stdout[-6000:]
        return done.stdout

    def outcomes(self, record: str) -> dict[str, str]:
        rows = json.loads((self.folder / record).read_bytes())["cases"]
        return {row["id"]: row["outcome"] for row in rows}

    def results_of_check(self, where: str, engine: str, status: int) -> dict[str, str]:
        """What a test runner must show for each case, by the record of `check`."""
        self.run(
            f"cxtm check --quiet --report json=check.json {where} {engine}", status
        )
        rows = json.loads((self.folder / "check.json").read_bytes())["cases"]
        # These have the escapes that the names of tests have.
        names = self.run(f"cxtm list --ids {where}").removesuffix("\n").split("\n")
        results = {}
        for name, row in zip(names, rows, strict=True):
            if row["outcome"] == "passed":
                results[name] = "pass"
            elif row["outcome"] == "untested" or {"knownFailure", "disputed"} & {*row}:
                results[name] = "skip"
            else:
                results[name] = "fail"
        return results

    def node_results(self) -> dict[str, str]:
        [file] = json.loads((self.folder / "node.json").read_bytes())["testResults"]
        words = {"passed": "pass", "failed": "fail", "skipped": "skip"}
        return {it["title"]: words[it["status"]] for it in file["assertionResults"]}

    def results(self) -> dict[str, str]:
        """The result of each test in pytest's junit.xml, where an excused failure is a skip."""
        results = {}
        for test in ElementTree.parse(self.folder / "junit.xml").iter("testcase"):
            name = test.attrib["name"].partition("[")[2].removesuffix("]")
            marks = {child.tag for child in test}
            if "failure" in marks:
                results[name] = "fail"
            else:
                results[name] = "skip" if "skipped" in marks else "pass"
        return results


@pytest.fixture
def project(tmp_path: Path) -> Project:
    """It has the npm packages, the public suites, the engines, and the suite `toy`."""
    shutil.copytree(Path(__file__).with_name("engines"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "node_modules").symlink_to(os.environ["NODE_MODULES"])
    (tmp_path / "public").symlink_to(SUITES)
    project = Project(tmp_path)
    project.write("kit/suites/toy.toml", "model = 'text'\nextension = 'toy'\n")
    for name in ["crash", "disputed", "known", "right", "skipped", "wrong"]:
        project.write(f"kit/in/toy/{name}.toy", f"{name}\n")
        project.write(f"kit/baseline/toy/{name}.toy.cxtm", f"{name}\n")
    project.write("kit/invalid/toy/flawed.toy", "flawed\n")
    rows = "right.toy,valid,easy skip,\ndisputed.toy,valid,,disputed\n"
    project.write("kit/suites/toy.csv", "case,kind,tags,status\n" + rows)
    project.write("known.toml", "[known-failures]\n'known.toy' = 'an old bug'\n")
    return project

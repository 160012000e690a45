"""The wheel, under pytest."""

import json
import re

import pytest
from conftest import Project

TOY = """
import os, time
from cxtm import Rejected, Unsupported, suite

def read(case):
    assert "invalid" not in os.environ["PYTEST_CURRENT_TEST"] + repr(case)
    word = case.text().strip()
    FIRST
    if word == "flawed":
        raise Rejected("no")
    if word == "crash":
        return engine(word)
    return "other\\n" if word in ("wrong", "known", "disputed") else case.bytes()

def engine(secret):
    return 1 // 0

test_toy = suite(read, root="kit", known_failures="known.toml", skip=["skipped.toy"], MORE)
"""

PYTEST = "pytest --strict-markers -W error --junitxml junit.xml -rA"


def toy(project: Project, first: str = "", more: str = "") -> None:
    project.write("test_toy.py", TOY.replace("FIRST", first).replace("MORE", more))


def counts(output: str) -> str:
    return re.sub(r" in [\d.]+s.*", "", output.splitlines()[-1].strip("= "))


@pytest.mark.parametrize("options", ["", "-n 2"])
def test_commonmark_has_the_outcomes_of_check(project: Project, options: str) -> None:
    where = "--preset commonmark --root public/commonmark"
    command = "python commonmark_adapter.py"
    project.write("engine.toml", f"transport = 'json-lines'\ncommand = '{command}'\n")
    expected = project.results_of_check(where, "--engine engine.toml", 1)
    assert {*expected.values()} == {"pass", "fail"}
    project.write(
        "test_spec.py",
        "from commonmark_adapter import read\nfrom cxtm import suite\n"
        "test_spec = suite(read, preset='commonmark', root='public/commonmark',"
        " report={'json': 'claim.json', 'html': 'report.html'})\n",
    )
    project.run(f"{PYTEST} {options}", 1)
    results = project.results()
    del results["reports"]
    assert results == expected
    assert project.outcomes("claim.json") == project.outcomes("check.json")
    project.run(f"cxtm verify claim.json {where} --engine engine.toml")
    project.run("mypy --strict test_spec.py")


def test_each_result_is_shown_as_pytest_shows_its_own(project: Project) -> None:
    toy(project)
    output = project.run(PYTEST, 1)
    assert counts(output) == "2 failed, 2 passed, 1 skipped, 2 xfailed"
    for text in ["input:\n    wrong", "an old bug", "by --skip", "return 1 // 0"]:
        assert text in output
    assert "_judge.py" not in output

    assert counts(project.run(f"{PYTEST} --lf", 1)).startswith("2 failed")
    assert {*project.results()} == {"toy/in/crash.toy", "toy/in/wrong.toy"}
    assert counts(project.run(f"{PYTEST} -x", 1)).startswith("1 failed")
    for choice in ["-m easy", "-m tag_skip", "-k easy", "-k right"]:
        project.run(f"{PYTEST} {choice}")
        assert project.results() == {"toy/in/right.toy": "pass"}


def test_the_debugger_stops_in_the_engine(project: Project) -> None:
    toy(project)
    output = project.run("pytest -k crash --pdb", 1, typed="p secret * 2\nc\n")
    assert "'crashcrash'" in output
    toy(project, "breakpoint()")
    assert "'rightright'" in project.run("pytest -k right", 2, typed="p word * 2\nq\n")


def test_a_known_failure_that_passes_fails(project: Project) -> None:
    toy(project, "return case.text()")
    assert "now passes" in project.run(f"{PYTEST} -k 'known or disputed'", 1)
    expected = {"toy/in/known.toy": "fail", "toy/in/disputed.toy": "pass"}
    assert project.results() == expected


@pytest.mark.parametrize("options", ["", "-n 2"])
def test_a_rejection_must_be_earned(project: Project, options: str) -> None:
    one = f"{PYTEST} {options} test_toy.py::test_toy[toy/invalid/flawed.toy]"
    toy(project)
    assert counts(project.run(one)) == "1 passed"
    toy(project, "word = 'flawed'")
    assert "prove nothing" in project.run(one, 1)


def test_calling_some_cases_unsupported_fails_the_run(project: Project) -> None:
    toy(project, "if word in ('crash', 'wrong'): raise Unsupported('not yet')")
    output = project.run(PYTEST, 1)
    assert counts(output) == "2 passed, 3 skipped, 2 xfailed, 1 error"


@pytest.mark.parametrize(
    "skip",
    [
        "import pytest; pytest.importorskip('no_such_engine')",
        "import pytest; pytest.xfail('later')",
        "import unittest; raise unittest.SkipTest('later')",
    ],
)
def test_an_engine_cannot_skip_a_case(project: Project, skip: str) -> None:
    toy(project, skip, "case='right.toy'")
    assert counts(project.run(PYTEST, 1)) == "1 failed"


def test_half_of_a_surrogate_pair_is_a_wrong_output(project: Project) -> None:
    toy(project, "return '\\ud800'", "case='right.toy', report='json=claim.json'")
    project.run(PYTEST, 1)
    [row] = json.loads((project.folder / "claim.json").read_bytes())["cases"]
    assert (row["response"], row["outcome"]) == ("accepted", "failed")


def test_a_time_out_or_an_exit_fails_only_its_own_test(project: Project) -> None:
    first = "if word == 'wrong': time.sleep(600)\n    if word == 'crash': exit(0)"
    toy(project, first)
    output = project.run(f"{PYTEST} --timeout 3", 1)
    assert counts(output) == "2 failed, 2 passed, 1 skipped, 2 xfailed"


def test_a_mistake_in_the_options_is_an_error(project: Project) -> None:
    toy(project, more="tag='none'")
    assert "no case has the tag" in project.run(PYTEST, 2)
    toy(project, more="knwon_failures='x'")
    assert "--known-failures" in project.run(PYTEST, 2)
    toy(project)
    assert "was not loaded" in project.run("pytest -p no:cxtm.pytest_plugin", 1)

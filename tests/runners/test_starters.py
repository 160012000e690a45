"""What `cxtm init --preset` writes runs as it is, and so does the example in Rust."""

import json
import os
import re
from pathlib import Path

import pytest
from conftest import Project

EXAMPLE = Path(__file__).parents[2] / "examples/rust-toml"

# Between them: one input and several, text, JSON, bytes, a folder, and no result.
PRESETS = {"toml-1.0": "toml-test", "json-schema": "json-schema", "url": "url"}


def cargo(project: Project, line: str, status: int = 0) -> dict[str, str]:
    """The result of each trial. Only this has Rust on its path."""
    path = os.environ["PATH_WITH_RUST"]
    output = project.run(f"env 'PATH={path}' cargo test --quiet {line}", status)
    words = {"ok": "pass", "FAILED": "fail", "ignored": "skip"}
    trials = re.findall(
        r"^test (.*?) +\.\.\. (ok|FAILED|ignored)", output, re.MULTILINE
    )
    return {name: words[word] for name, word in trials}


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("language", ["python", "node", "java"])
def test_a_starter_accepts_every_input(
    project: Project, language: str, preset: str
) -> None:
    where = f"--preset {preset} --root public/{PRESETS[preset]}"
    project.run(f"cxtm init {where} --language {language}")
    report = "--report json=check.json"
    project.run(f"cxtm check {where} --engine engine.toml --shard 1/9 {report}", 1)
    rows = json.loads((project.folder / "check.json").read_bytes())["cases"]
    assert {row["response"] for row in rows} == {"accepted"}


def test_the_starters_tests_have_the_outcomes_of_check(project: Project) -> None:
    where = "--preset toml-1.0 --root public/toml-test"
    for language in ["python", "node", "rust"]:
        project.run(f"cxtm init {where} --language {language} {language}")
    expected = project.results_of_check(where, "--engine python/engine.toml", 1)
    project.run("pytest --junitxml junit.xml python", 1)
    assert project.results() == expected
    reporter = "--test-reporter ./reporter.mjs --test-reporter-destination node.json"
    project.run(f"node {reporter} node/conformance.test.mjs", 1)
    assert project.node_results() == expected

    # With the kit's own versions and profile, its dependencies are not built again.
    lock = (EXAMPLE.parents[1] / "Cargo.lock").read_text(encoding="utf-8")
    project.write("rust/conformance/Cargo.lock", lock)
    manifest = "--manifest-path rust/conformance/Cargo.toml"
    line = f"{manifest} --config profile.dev.debug=false -- --format pretty"
    assert cargo(project, line, 101) == expected


def test_toml_under_cargo_has_the_outcomes_of_check(project: Project) -> None:
    line = f"--manifest-path {EXAMPLE}/Cargo.toml --test cases -- --format pretty"
    results = cargo(project, line)
    command = f"{os.environ['CARGO_TARGET_DIR']}/debug/rust-toml"
    where = "--preset toml-1.0 --root public/toml-test"
    known = f"--known-failures {EXAMPLE}/known-failures.toml"
    assert results == project.results_of_check(where, f"{known} --cmd {command}", 0)

    one = next(name for name in results if "/invalid/array/" in name)
    assert cargo(project, f"{line} --exact {one}") == {one: "pass"}

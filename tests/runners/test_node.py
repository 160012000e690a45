"""The npm package, under node:test and vitest."""

import pytest
from conftest import Project

COMMANDS = {
    "node:test": "node --test-reporter ./reporter.mjs --test-reporter-destination node.json"
    " --test-reporter spec --test-reporter-destination stdout {} spec.test.mjs",
    "vitest": "node_modules/.bin/vitest run --reporter json --outputFile node.json"
    " --reporter default {}",
}
FILTERS = {"node:test": "--test-name-pattern", "vitest": "-t"}

TOY = """
import { Rejected, Unsupported, suite } from "cxtm";

async function read(c) {
  let word = c.text().trim();
  FIRST;
  if (word === "flawed") throw new Rejected("no");
  if (word === "crash") engineFunction();
  return ["wrong", "known", "disputed"].includes(word) ? "other\\n" : c.bytes();
}

function engineFunction() {
  throw new RangeError("a bug");
}

await suite(test, read, { root: "kit", knownFailures: "known.toml", skip: "skipped.toy", MORE });
"""

pytestmark = pytest.mark.parametrize("runner", COMMANDS)


def write(project: Project, runner: str, body: str) -> None:
    project.write("spec.test.mjs", f'import {{ test }} from "{runner}";\n{body}')


def toy(project: Project, runner: str, first: str = "", more: str = "") -> None:
    write(project, runner, TOY.replace("FIRST", first).replace("MORE", more))


def test_url_has_the_outcomes_of_check(project: Project, runner: str) -> None:
    where = "--preset url --root public/url"
    command = "node url.mjs serve"
    project.write("engine.toml", f"transport = 'json-lines'\ncommand = '{command}'\n")
    expected = project.results_of_check(where, "--engine engine.toml", 1)
    assert {"pass", "fail"} <= {*expected.values()}
    options = '{ preset: "url", root: "public/url", report: { json: "claim.json" } }'
    imports = 'import { suite } from "cxtm";\nimport { read } from "./url.mjs";\n'
    write(project, runner, f"{imports}await suite(test, read, {options});\n")
    project.run(COMMANDS[runner].format(""), 1)
    assert project.node_results() == {**expected, "reports": "pass"}
    assert project.outcomes("claim.json") == project.outcomes("check.json")
    project.run(f"cxtm verify claim.json {where} --engine engine.toml")


def test_each_result_is_shown(project: Project, runner: str) -> None:
    toy(project, runner)
    output = project.run(COMMANDS[runner].format(""), 1)
    results = [result for _, result in sorted(project.node_results().items())]
    assert " ".join(results) == "fail skip skip pass skip fail pass"
    assert "input:" in output
    assert "engineFunction" in output


def test_a_rejection_must_be_earned(project: Project, runner: str) -> None:
    one = COMMANDS[runner].format(f"{FILTERS[runner]} flawed")
    toy(project, runner)
    project.run(one)
    assert project.node_results()["toy/invalid/flawed.toy"] == "pass"
    toy(project, runner, 'word = "flawed"')
    assert "prove nothing" in project.run(one, 1)


def test_calling_some_cases_unsupported_fails_the_run(
    project: Project, runner: str
) -> None:
    toy(project, runner, 'if (/crash|wrong/.test(word)) throw new Unsupported("no")')
    assert "unsupported and answered" in project.run(COMMANDS[runner].format(""), 1)


@pytest.mark.parametrize("case", ["'right.toy'", "['right.toy', 'wrong.toy']"])
def test_each_suite_of_a_file_is_reviewed(
    project: Project, runner: str, case: str
) -> None:
    first = 'if (word === "wrong") throw new Unsupported("no")'
    body = TOY.replace("FIRST", first).replace("MORE", "case: 'right.toy'")
    body += "await new Promise((done) => setTimeout(done, 500));\n"
    body += f"await suite(test, read, {{ root: 'kit', case: {case} }});\n"
    write(project, runner, body)
    project.run(COMMANDS[runner].format(""), int("wrong" in case))


def test_a_time_out_fails_only_its_own_test(project: Project, runner: str) -> None:
    hang = "await new Promise((done) => setTimeout(done, 4000))"
    body = TOY.replace("FIRST", f'if (word !== "right") {hang}')
    body = body.replace("MORE", 'case: ["crash.toy", "wrong.toy", "right.toy"]')
    impatient = "(name, _, run) => test(name, { timeout: 1500 }, run)"
    write(project, runner, body.replace("suite(test", f"suite({impatient}"))
    project.run(COMMANDS[runner].format(""), 1)
    results = [result for _, result in sorted(project.node_results().items())]
    assert results == ["fail", "pass", "fail"]


def test_an_engine_that_exits_fails_the_run(project: Project, runner: str) -> None:
    toy(project, runner, "process.exit(0)", 'case: "right.toy"')
    project.run(COMMANDS[runner].format(""), 1)


def test_an_output_is_not_mended_on_its_way(project: Project, runner: str) -> None:
    # Each value would come to its baseline by JSON.stringify, or by being encoded as UTF-8.
    cases = [
        ("[NaN]", "[null]"),
        ("[undefined]", "[null]"),
        ("new Map([[1, 2]])", "{}"),
        ("'a\\ud800'", "a\ufffd"),
        ("[null, { a: undefined }]", "[null,{}]"),
        ("'\\ud83d\\ude00'", "\U0001f600"),
    ]
    project.write("values/suites/js.toml", "model = 'text'\nextension = 'js'\n")
    for number, (value, baseline) in enumerate(cases):
        project.write(f"values/in/js/{number}.js", value)
        project.write(f"values/baseline/js/{number}.js.cxtm", baseline)
    call = 'await suite(test, (c) => (0, eval)(c.text()), { root: "values" });'
    write(project, runner, f'import {{ suite }} from "cxtm";\n{call}\n')
    project.run(COMMANDS[runner].format(""), 1)
    results = [result for _, result in sorted(project.node_results().items())]
    assert " ".join(results) == "fail fail fail fail pass pass"


def test_a_mistake_in_the_options_is_an_error(project: Project, runner: str) -> None:
    toy(project, runner, more='tag: "none"')
    assert "no case has the tag" in project.run(COMMANDS[runner].format(""), 1)

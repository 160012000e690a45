//! A mistake in a preset never weakens a run in silence.

use super::presets::{CASES, SUM, sums};
use super::programs::{PRESET, preset, program};

#[test]
fn a_key_that_finds_nothing_stops_a_run_and_is_listed_by_lint() {
    for (old, new, words) in [
        ("#/disabled", "#/disbled", "in `except-if`, `#/disbled`"),
        ("#/disabled", "#/title == \\\"latter\\\"", "in `except-if`"),
        ("not #/sum", "not #/sun", "in `smoke-if`"),
        ("#/tags", "#/tag", "in `tags`"),
        ("\ntags", "\nreason = '{text:#/why}'\ntags", "in `reason`"),
        (
            "\ntags",
            "\nreason = ['{text:#/why}', 'syntax']\ntags",
            "in `reason`",
        ),
        (
            "'#/outcome == \"error\"'",
            "['#/outcome', '#/fails']",
            "in `invalid-if`",
        ),
        ("expected = \"#/sum\"", "", "no `expected`"),
        ("[compare]", "[suites.smal]\n[compare]", "[suites.smal]"),
    ] {
        let tree = sums();
        tree.replace("sum.toml", old, new);
        for command in [
            "check --engine engine.toml",
            "doctor --engine engine.toml",
            "export copy",
        ] {
            tree.cxtm(&format!("{command} {SUM}")).fails(2, words);
        }
        tree.cxtm(&format!("lint {SUM}")).exits_saying(1, words);
    }
}

#[test]
fn a_claim_that_was_made_with_such_a_mistake_can_still_be_checked() {
    let tree = sums();
    tree.replace("sum.toml", "\ntags", "\nreason = '{text:#/why}'\ntags");
    tree.cxtm(&format!("verify record.json {SUM} --engine engine.toml"))
        .exits(0);
}

#[test]
fn a_mistake_in_a_program_stops_a_run() {
    let text = "model = 'text'";
    for (keys, code, words) in [
        (
            text,
            r#"{input: "a", expect: "a"}"#,
            "unknown member \"expect\"",
        ),
        (text, r#"[{input: "a"}]"#, "a case is an object"),
        (text, r#"{input: "a"}"#, "no `expected`"),
        (
            text,
            r#"{input: "a", expected: .out}"#,
            "`expected` is null",
        ),
        (text, r#"{input: "a", "one-of": []}"#, "`one-of` must be"),
        (
            "model = 'value'",
            r#"{input: "null", expected: .out}"#,
            "`expected` is null in every",
        ),
        ("", r#"{input: "a", expected: "a"}"#, "needs a `model`"),
        ("", "{input: .in}", "`input` is null"),
        ("", "{input: [1]}", "`tojson`"),
        (
            "",
            r#"{input: "a", verdict: "invalid"}"#,
            "`verdict` must be",
        ),
        (
            "",
            r#"{input: "a", verdict: .verdict}"#,
            "`verdict` must be",
        ),
        (
            "",
            r#"{input: "a", verdict: "reject", check: .why}"#,
            "`check` is null in every",
        ),
        (
            "",
            r#"{input: "a", tags: [.tag]}"#,
            "`tags` is null in every",
        ),
        (
            "model = 'value'",
            r#"{input: "a", "one-of": [.out]}"#,
            "`one-of` is null in every",
        ),
        (
            "",
            r#"{input: "a", check: "syntax"}"#,
            "must be accepted have a `check`",
        ),
        ("", r#"{input: "a", untested: ""}"#, "must say why"),
        ("", r#"{input: "a", suite: ".."}"#, "`suite` is `..`"),
        (
            "inputs.a = '#'",
            r#"{input: "a"}"#,
            "cannot be used with `jq`",
        ),
    ] {
        program(keys, code).check_program().fails(2, words);
    }
}

#[test]
fn a_misspelt_key_in_a_program_stops_a_run() {
    let with = |errors: &str| {
        let code = format!(r#".[] | {{input: "[]", expected: [{errors}]}}"#);
        let tree = preset("model = 'value'", "json", &code);
        tree.write("data/a", r#"[{"title": 1}, {"errors": []}]"#);
        tree
    };
    for code in [
        ".erors[]?",
        ".Errors // empty",
        r#"select(has("error"))"#,
        "{erors}",
        ". as {$erors} | 1",
    ] {
        with(code).check_program().fails(2, "is `errors` meant?");
    }
    let lint = |code| with(code).cxtm(&format!("lint {PRESET}"));
    lint(".warnings[]?").exits_saying(1, "no object has the key `warnings` (line 6");
    lint(".erors?").exits_saying(1, "is `errors` meant?");
    with(".warnings[]?")
        .check_program()
        .has_outcomes("passed passed");
    for code in [".errors[]?", ".warnings?[]?", "{} | .new = 1"] {
        lint(code).exits(0);
    }
}

#[test]
fn lint_notes_the_cases_that_lack_the_key_of_their_result() {
    let lint = |expected: &str| {
        let code = format!(r#".[] | {{name, input: .name}} + ({expected})"#);
        let tree = preset("model = 'value'", "json", &code);
        tree.write(
            "data/a",
            r#"[{"name": "a", "out": 2}, {"name": "b", "otu": 2}]"#,
        );
        tree.cxtm(&format!("lint {PRESET}"))
    };
    lint("{expected: .out}").exits_saying(
        0,
        "the expected result is null in 1 case of p, such as p/in/b",
    );
    lint("if .out then {expected: .out} else {} end")
        .exits_saying(0, "any output passes in 1 case of p, such as p/in/b");
    lint("{expected: (.out // .otu)}").exits(0).omits("note:");
}

#[test]
fn a_pointer_that_leads_to_no_list_is_noticed() {
    let with = |options: &str| {
        let code = r#"{input: "1", expected: 1}, {input: "2", expected: {steps: []}}"#;
        program(&format!("model = 'value'\n[compare]\n{options}"), code)
    };
    with("unordered = ['/**']\nkeep-order = ['/**/step']")
        .check_program()
        .fails(2, "in `keep-order`, `/**/step`");
    let lint = |options| with(options).cxtm(&format!("lint {PRESET}"));
    lint("sets = ['/step']").exits_saying(1, "in `sets`, `/step`");
    lint("unordered = ['/**', '/steps']\nkeep-order = ['/**/steps']").exits(0);
}

#[test]
fn a_file_of_which_a_program_makes_no_case_makes_the_run_partial() {
    let tree = preset("", "json", ".tests[]? | {input: .}");
    tree.write("data/a", r#"{"tests": ["a"]}"#)
        .write("data/b", r#"{"test": ["b"]}"#)
        .check_program()
        .has_not_run("data/b is not run");
    tree.cxtm(&format!("lint {PRESET}")).exits(1);
}

#[test]
fn a_bad_file_or_an_empty_name_breaks_its_own_cases() {
    let tree = sums();
    tree.write("cases/a/small.json", "[\n{")
        .write("cases/b/small.json", "[{\"tests\": [],\n\n\"tests\": []}]")
        .replace("sum.toml", "{text:#/../../title}/", "")
        .replace(CASES, "\"any\"", "\"\"");
    let run = tree.check_sums("");
    run.exits(1);
    for (id, line) in [
        ("small/in/a/small.json", "line 2"),
        ("small/in/b/small.json", "line 3"),
        ("small/in/small.json#/1/tests/0", "line 8"),
    ] {
        let row = run.row(id);
        assert_eq!(row["outcome"], "cantTell");
        assert!(row["message"].as_str().unwrap().contains(line), "{row}");
    }
    assert_eq!(run.row("small/invalid/letters")["outcome"], "passed");
}

#[test]
fn a_json_file_in_utf_16_holds_the_same_cases() {
    let tree = sums();
    let marked = format!("\u{FEFF}{}", tree.read(CASES));
    let wide = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_be_bytes));
    let run = tree.write(CASES, wide).check_sums("");
    assert_eq!(run.exits(0).digests(), sums().check_sums("").digests());
}

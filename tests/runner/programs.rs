//! Presets whose cases a jq program makes: the members of a case, from the verdict to the export.

use runner::assessment::{Limit, Qualification};

use crate::support::{Folder, Run, files, quote};

pub(super) const PRESET: &str = "--preset p.toml --root .";

/// A preset `p.toml` with these top-level keys, whose program runs on `data/*`, read as `way`.
pub(super) fn preset(keys: &str, way: &str, program: &str) -> Folder {
    let text =
        format!("{keys}\n[cases]\nfiles = 'data/*'\nread = '{way}'\njq = '''\n{program}\n'''\n");
    Folder::with(&[("p.toml", &text), ("engine.sh", super::RIGHT)])
}

/// The same for a program that needs no input.
pub(super) fn program(keys: &str, program: &str) -> Folder {
    let tree = preset(keys, "json", program);
    tree.write("data/a.json", "null");
    tree
}

impl Folder {
    /// Checks an engine that prints its input, and rejects one that says "flawed".
    pub(super) fn check_program(&self) -> Run {
        self.check("--preset p.toml --cmd 'sh engine.sh {}'")
    }
}

fn choices() -> Folder {
    program(
        "model = 'value'",
        r#"{name: "a first", input: "1", "one-of": [1, 2]},
        {name: "b second", input: "2.0", "one-of": [1, 2]},
        {name: "c neither", input: "3", "one-of": [1, 2]},
        {name: "d refused", input: "flawed", verdict: "either", expected: 1},
        {name: "e allowed", input: "1", verdict: "either", "one-of": [2, 1]},
        {name: "f not allowed", input: "4", verdict: "either", expected: 1},
        {name: "g anything", input: "<", verdict: "either"}"#,
    )
}

#[test]
fn a_case_can_allow_several_results_or_either_verdict() {
    let tree = choices();
    let run = tree.check_program();
    run.exits(1)
        .has_outcomes("passed passed failed passed passed failed passed");
    assert_eq!(run.column("kind")[2..4], ["valid", "either"]);
    tree.cxtm(&format!("lint {PRESET}")).exits(0);
    tree.cxtm(&format!("list --counts {PRESET}"))
        .exits_saying(0, "either");
    tree.cxtm(&format!("show 'c neither' {PRESET}"))
        .exits_saying(0, "any one of 2")
        .says("data/a.json#one-of-2\n2");
    for format in ["junit", "csv", "markdown", "html", "earl-extended"] {
        tree.cxtm(&format!("report run.json --report {format}=out"));
        assert!(tree.read("out").contains("f not allowed"), "{format}");
    }
}

#[test]
fn a_failure_is_explained_against_the_nearest_result() {
    let code = r#"{name: "a", input: "[1, 2, 3]", "one-of": [[7, 8, 9], [1, 2, 4], [1, 5, 6]]}"#;
    let tree = program("model = 'value'", code);
    let message = tree.check_program().typed_row("p/in/a").message;
    assert!(message.starts_with("/2: expected 4, found 3"), "{message}");
    tree.cxtm(&format!(
        "verify run.json {PRESET} --cmd 'sh engine.sh {{}}'"
    ))
    .exits(0);
}

#[test]
fn a_claim_about_several_results_holds_only_if_it_is_true() {
    let tree = choices();
    let mut claim = tree.check_program().record;
    let verify = format!("verify run.json {PRESET} --cmd 'sh engine.sh {{}}'");
    tree.cxtm(&verify).exits(0);
    // The second case now claims to have passed with the wrong output of the third.
    claim["cases"][1]["digests"]["output"] = claim["cases"][2]["digests"]["output"].clone();
    tree.write("claim.json", claim.to_string());
    tree.cxtm(&format!("verify claim.json {PRESET}")).exits(1);
}

#[test]
fn an_engine_that_rejects_everything_earns_no_pass_where_either_verdict_will_do() {
    choices()
        .check("--preset p.toml --cmd 'sh -c \"exit 65\"'")
        .has_outcomes("failed failed failed cantTell cantTell cantTell cantTell");
}

#[test]
fn an_expected_value_is_any_json_and_a_case_can_have_its_own_comparison() {
    let run = program(
        "model = 'value'",
        r#"{name: "a", input: "null", expected: null},
        {name: "b", input: "0", expected: null},
        {name: "c", input: "[2, 1]", expected: [1, 2], compare: {unordered: ["/"]}},
        {name: "d", input: "[2, 1]", expected: [1, 2]},
        {name: "e", input: "1", expected: "1"},
        {name: "f", input: "1", expected: 1, compare: {unorderd: ["/"]}},
        {name: "g", untested: "it needs a network"},
        {name: "h", input: "flawed", verdict: "reject", check: "Overflow"}"#,
    )
    .check_program();
    run.has_outcomes("passed failed passed failed failed cantTell untested failed")
        .is_qualified_by(Qualification::Limit {
            suite: "p".to_owned(),
            limit: Limit::UsersOptions(vec!["unordered = /".to_owned()]),
        });
    assert_eq!(run.row("p/invalid/h")["reason"], "overflow");
}

#[test]
fn each_suite_can_have_its_own_model() {
    let tree = program(
        "model = 'value'\n[suites.graphs]\nmodel = 'rdf'",
        r#"{suite: "graphs", input: "_:a <x:p> <x:o> .\n", expected: "_:b <x:p> <x:o> .\n"},
        {suite: "values", input: "1.0", expected: 1}"#,
    );
    tree.check_program().exits(0).has_outcomes("passed passed");
}

/// A case with every kind of input, and one of each other kind.
fn everything() -> Folder {
    let tree = program(
        "model = 'text'",
        r#"{name: "all/../*", "file-name": "in/main.txt", beside: {"in/part.txt": "part\n"},
          inputs: {main: file("other/bad-name.x"), bytes: ([0, 255] | tobytes), lib: folder("lib")},
          bases: {lib: "https://example.org/lib/"}, tags: ["A b"], "one-of": ["x\r\n", file("other/out")]},
        {name: "ALL/../*", input: "flawed", verdict: "either", compare: {"line-ends": "any"}},
        {name: "again", input: "same\n", "round-trip": true},
        {name: "later", untested: "why"},
        {name: "lost", input: "a", expected: file("other/missing")},
        {name: "bad", input: "flawed", verdict: "reject", check: "syntax"}"#,
    );
    tree.write("other/bad-name.x", "main\n")
        .write("other/out", "main\n")
        .write("lib/a/b", "b");
    tree
}

#[test]
fn an_engine_gets_each_kind_of_input() {
    let tree = everything();
    tree.write(
        "spy.sh",
        r#"cd "$(dirname "$1")" && cat main.txt part.txt "$2" "$3/a/b" >"$HERE/seen""#,
    );
    tree.check("--preset p.toml --tag a-b --cmd 'sh spy.sh {} {input:bytes} {input:lib}'");
    let seen = std::fs::read(tree.path("seen")).unwrap();
    assert_eq!(seen, b"main\npart\n\0\xFFb");
}

#[test]
fn an_exported_preset_runs_alone_with_the_same_digest() {
    let tree = everything();
    let original = tree.check_program();
    original.has_outcomes("passed passed passed untested cantTell passed");
    tree.cxtm(&format!("export copy {PRESET}")).exits(0);
    tree.copy("tests/formats/exported-preset-1", "stored");
    for root in ["copy", "copy/p", "stored"] {
        let line = format!("check --root {root} --cmd 'sh engine.sh {{}}' --report json=run.json");
        let copy = tree.cxtm(&line);
        assert_eq!(copy.digests(), original.digests(), "{root}");
        assert_eq!(copy.column("outcome"), original.column("outcome"), "{root}");
    }
    let manifest = tree.read("copy/p/manifest.ttl");
    for file in files(&tree.path("copy/p/in")) {
        assert!(manifest.contains(file.file_name().unwrap().to_str().unwrap()));
    }

    let sums = super::presets::sums();
    sums.cxtm("export copy --preset sum.toml --root .").exits(0);
    sums.cxtm("verify record.json --root copy --engine engine.toml")
        .exits(0);
}

#[test]
fn a_round_trip_must_be_declared_and_the_verdict_says_so() {
    let tree = program(
        "model = 'text'",
        "{input: file($path), expected: file($path)}",
    );
    tree.check_program().fails(2, "say `round-trip = true`");
    tree.append("p.toml", "round-trip = true");
    let mut claim = tree
        .check_program()
        .exits(0)
        .is_qualified_by(Qualification::Limit {
            suite: "p".to_owned(),
            limit: Limit::RoundTrips(1),
        })
        .record
        .clone();
    tree.cxtm(&format!("verify run.json {PRESET}")).exits(0);
    claim["suites"][0]["roundTrips"] = 0.into();
    tree.write("claim.json", claim.to_string());
    tree.cxtm(&format!("verify claim.json {PRESET}"))
        .says("1 round trip");

    program(
        "model = 'text'",
        r#"range(5) | tostring | {input: ., expected: .}"#,
    )
    .check_program()
    .fails(2, "every case expects its own input");
}

#[test]
fn any_name_can_be_repeated_by_the_printed_command() {
    let names = r#""a\nb", "nul\u0000", "it's \"[*", "\u202e", "\\u0000", " -x ", "tab\t{a,b}""#;
    let tree = program("", &format!(r#"({names}) | {{name: ., input: "flawed"}}"#));
    let printed = tree.check_program().exits(1).text();
    let commands = printed
        .lines()
        .filter_map(|it| it.trim().strip_prefix("repeat: "));
    let mut repeated = Vec::new();
    for command in commands {
        let (_, arguments) = command.split_once(' ').unwrap();
        let run = tree.cxtm(&format!("{arguments} --report json=run.json"));
        repeated.push(run.has_outcomes("failed").column("id")[0].to_owned());
    }
    assert!(repeated.contains(&"p/in/a\nb".to_owned()), "{printed}");
    for id in tree.ids(PRESET) {
        let case = shlex::try_quote(&id).unwrap();
        assert_eq!(tree.ids(&format!("{PRESET} --case {case}")), [id.as_str()]);
    }
}

#[test]
fn doctor_looks_past_the_smallest_cases() {
    let tree = program(
        "model = 'text'",
        r#"(range(4) | {input: "\(.)", verdict: "reject"}, {input: "flawed \(.)", verdict: "reject"}),
        (range(3) | {input: "flawed\(.)", expected: "x"}), {input: "a long one", expected: "a long one"}"#,
    );
    let doctor = |command| tree.cxtm(&format!("doctor {PRESET} --cmd '{command}'"));
    doctor("sh engine.sh {}").exits(0);
    doctor("cat").exits_saying(1, "every invalid input is accepted, of 8 tried");
}

#[test]
fn no_report_is_written_on_or_beside_a_file_that_cases_are_cut_from() {
    let tree = preset(
        "model = 'text'",
        "json",
        ".[] | {name: ., input: ., expected: \"b\"}",
    );
    tree.write("data/a", r#"["a"]"#);
    let check = |path| tree.cxtm(&format!("check {PRESET} --cmd cat --report json={path}"));
    check("data/a").fails(2, "it is a file of the suites");
    check("data/run.json").fails(2, "a folder of a suite's cases");

    tree.cxtm(&format!("export copy {PRESET}")).exits(0);
    let baseline = quote(files(&tree.path("copy/p/baseline")).next().unwrap());
    tree.cxtm(&format!(
        "check --root copy/p --cmd cat --report json={baseline}"
    ))
    .fails(2, "it is a file of the suites");
}

#[test]
fn doctor_names_no_format_where_only_verdicts_count() {
    let tree = program("", r#"{input: "a"}, {input: "flawed", verdict: "reject"}"#);
    tree.cxtm(&format!("doctor {PRESET} --cmd 'sh engine.sh {{}}'"))
        .exits_saying(0, "its output is not compared")
        .omits("emits");
}

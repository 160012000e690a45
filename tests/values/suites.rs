use super::Folder;

const MANIFEST: &str = "model = \"value\"\nextension = \"q\"\n";
/// An engine whose inputs are the shell commands that it runs.
const OBEYS: &str = "--cmd 'sh {}' --emits json";

#[test]
fn a_folder_and_a_manifest_become_a_checked_suite() {
    let folder = Folder::with(&[
        ("suites/s.toml", MANIFEST),
        (
            "in/s/a.q",
            r#"echo '{"data": [0, 1, {"name": "Ada", "age": 36}]}'"#,
        ),
    ]);
    folder.check(OBEYS).assert("a.q", "cantTell", "baseline");
    assert_eq!(folder.cxtm(&format!("bless --root . {OBEYS}")).status, 0);
    for (output, outcome, words) in [
        (
            r#"{"data": [-0, 1.0, {"age": 3.6e1, "name": "Ada"}]}"#,
            "passed",
            "",
        ),
        (
            r#"{"data": [0, 1, {"name": "Eve", "age": 36}]}"#,
            "failed",
            "/data/2/name",
        ),
        (
            r#"{"data": 1, "data": [0, 1, {"name": "Ada", "age": 36}]}"#,
            "failed",
            "repeated",
        ),
        ("", "failed", "JSON"),
    ] {
        folder.write("in/s/a.q", format!("echo '{output}'"));
        folder.check(OBEYS).assert("a.q", outcome, words);
    }
}

#[test]
fn a_row_overrides_what_the_manifest_compares() {
    let answer = r#"echo '{"data": [2, 1], "meta": "e\u0301"}'"#.replace("echo", "printf %s");
    let compare = "[compare]\npart = \"/data\"\nunordered = [\"/data\"]\nnormalize = true\n";
    let folder = Folder::with(&[
        ("suites/s.toml", &format!("{MANIFEST}{compare}")),
        (
            "suites/s.csv",
            "case,part,unordered\nany.q,,\nsorted.q,,-\nmeta.q,/meta,-\nabsent.q,/rows,-\n",
        ),
    ]);
    for (case, json, flags) in [
        ("any.q", r#"{"data": [1, 2]}"#, "--unordered /data"),
        ("sorted.q", r#"{"data": [1, 2]}"#, ""),
        ("meta.q", r#"{"meta": "é"}"#, ""),
        ("absent.q", "{}", ""),
    ] {
        folder.write(&format!("in/s/{case}"), &answer);
        folder.expect(case, json, flags);
    }
    let rows = folder.check(OBEYS);
    rows.assert("any.q", "passed", "");
    rows.assert("sorted.q", "failed", "another order");
    rows.assert("meta.q", "passed", "");
    rows.assert("absent.q", "failed", "no /rows");
}

#[test]
fn smoke_cases_and_a_suites_own_checks() {
    let refuses = |check| format!(r#"echo '{{"error": "no", "check": "{check}"}}'; exit 65"#);
    let folder = Folder::with(&[
        (
            "suites/s.toml",
            &format!("{MANIFEST}checks = [\"types\", \"access\"]\n"),
        ),
        (
            "suites/s.csv",
            "case,kind,reason\nruns.q,smoke,\nrefused.q,smoke,\nright.q,invalid,types\nwrong.q,invalid,types\nunnamed.q,invalid,types\n",
        ),
        ("in/s/runs.q", "echo 1"),
        ("in/s/refused.q", "exit 65"),
        ("invalid/s/right.q", &refuses("types")),
        ("invalid/s/wrong.q", &refuses("access")),
        ("invalid/s/unnamed.q", "exit 65"),
    ]);
    let rows = folder.check(OBEYS);
    rows.assert("runs.q", "passed", "");
    rows.assert("refused.q", "failed", "");
    rows.assert("right.q", "passed", "");
    rows.assert("wrong.q", "failed", "access");
    rows.assert("unnamed.q", "passed", "");
}

#[test]
fn no_case_sees_what_another_changed() {
    let folder = Folder::with(&[
        ("suites/s.toml", &format!("{MANIFEST}fixture = \"one\"\n")),
        ("fixtures/s/one", "echo 1 >\"$HERE/store\""),
        ("fixtures/s/two", "echo 2 >\"$HERE/store\""),
        ("fixtures/s/broken", "echo 'disk full' >&2; exit 1"),
        (
            "e.toml",
            "command = \"sh {}\"\nemits = \"json\"\nsetup = \"sh {fixture}\"\n",
        ),
        ("in/s/unloaded.q", "echo 1"),
    ]);
    let reads = "sleep 0.02; cat \"$HERE/store\"";
    let appends = format!("echo \"$(cat \"$HERE/store\")0\" >\"$HERE/store\"; {reads}");
    let cases = [
        (reads, ",", "1"),
        (&appends, ",yes", "10"),
        (reads, "two,", "2"),
    ];
    let mut list = "case,fixture,mutates\nunloaded.q,broken,\n".to_owned();
    for (n, (script, cells, result)) in cases.iter().cycle().take(9).enumerate() {
        list += &format!("{n}.q,{cells}\n");
        folder.write(&format!("in/s/{n}.q"), script);
        folder.expect(&format!("{n}.q"), result, "");
    }
    folder.write("suites/s.csv", list);
    folder.expect("unloaded.q", "1", "");
    let rows = folder.check("--engine e.toml --jobs 8");
    (0..9).for_each(|n| rows.assert(&format!("{n}.q"), "passed", ""));
    rows.assert("unloaded.q", "cantTell", "disk full");
}

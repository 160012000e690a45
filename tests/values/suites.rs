use crate::support::Folder;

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
    folder.check(OBEYS).has_row("a.q", "cantTell", "baseline");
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
        folder.check(OBEYS).has_row("a.q", outcome, words);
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
        ("absent.q", r#"{"rows": []}"#, ""),
    ] {
        folder.write(&format!("in/s/{case}"), &answer);
        folder.baseline(case, json, flags);
    }
    let run = folder.check(OBEYS);
    run.has_row("any.q", "passed", "");
    run.has_row("sorted.q", "failed", "another order");
    run.has_row("meta.q", "passed", "");
    run.has_row("absent.q", "failed", "no /rows");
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
    let run = folder.check(OBEYS);
    run.has_row("runs.q", "passed", "");
    run.has_row("refused.q", "failed", "");
    run.has_row("right.q", "passed", "");
    run.has_row("wrong.q", "failed", "access");
    run.has_row("unnamed.q", "failed", "naming no check");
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
        folder.baseline(&format!("{n}.q"), result, "");
    }
    folder.write("suites/s.csv", list);
    folder.baseline("unloaded.q", "1", "");
    let run = folder.check("--engine e.toml --jobs 8");
    (0..9).for_each(|n| run.has_row(&format!("{n}.q"), "passed", ""));
    run.has_row("unloaded.q", "cantTell", "disk full");
}

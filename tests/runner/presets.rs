//! Suites that are run where they lie.

use runner::assessment::{Limit, Qualification};

use crate::support::{Folder, Run};

pub(super) const SUM: &str = "--preset sum.toml --root .";
pub(super) const CASES: &str = "cases/small.json";

/// Many cases in one file, with named inputs. Its engine passes all but the one that it declines.
pub(super) fn sums() -> Folder {
    let tree = Folder::new();
    tree.copy("tests/formats/preset-1", "");
    tree
}

/// A file for each case. `cat` gives what the valid one expects.
fn files(keys: &str) -> Folder {
    let preset = format!(
        "model = 'text'\n[cases]\nvalid = 'good/**/*.kv'\ninvalid = 'bad/*.kv'\nexpected = '{{dir}}/{{stem}}.out'\n{keys}"
    );
    Folder::with(&[
        ("kv.toml", &preset),
        ("good/a/one.kv", "1\n"),
        ("good/a/one.out", "1\n"),
        ("bad/two.kv", "flawed\n"),
        ("engine.sh", super::RIGHT),
    ])
}

impl Folder {
    pub(super) fn check_sums(&self, options: &str) -> Run {
        self.check(&format!("--preset sum.toml --engine engine.toml {options}"))
    }

    fn check_files(&self) -> Run {
        self.check("--preset kv.toml --cmd 'sh engine.sh {}'")
    }

    pub(super) fn ids(&self, options: &str) -> Vec<String> {
        let listed = self.cxtm(&format!("list --ids {options}")).output();
        listed.lines().map(str::to_owned).collect()
    }
}

#[test]
fn the_stored_preset_and_its_record_still_open() {
    let tree = sums();
    tree.cxtm(&format!("verify record.json {SUM} --engine engine.toml"))
        .exits_saying(0, "The claim holds: 4 cases run again")
        .says("declines the tag big-numbers, saying: it has 64 bits");
    let run = tree.check_sums("");
    run.exits(0)
        .has_outcomes("passed untested passed passed passed");
    assert_eq!(
        run.column("kind"),
        ["smoke", "valid", "valid", "valid", "invalid"]
    );
    assert_eq!(run.row("small/in/from one/a*")["description"], "Two terms");
    tree.cxtm(&format!("lint {SUM}")).exits(0);
    tree.cxtm(&format!("doctor {SUM} --engine engine.toml"))
        .exits_saying(0, SUM);
    tree.cxtm(&format!("show 'small/in/from one/a*' {SUM}"))
        .exits_saying(0, "cases/small.json#/0/start");
    tree.cxtm(&format!("bless {SUM}"))
        .fails(2, "expected results of its own");
    for format in [
        "junit",
        "csv",
        "markdown",
        "html",
        "earl",
        "earl-extended",
        "badge",
    ] {
        tree.cxtm(&format!("report run.json --report {format}=out"))
            .exits(0);
        let words = if format == "badge" {
            "1 untested"
        } else {
            "it has 64 bits"
        };
        assert!(tree.read("out").contains(words), "{format}");
    }
}

#[test]
fn an_id_matches_exactly_before_it_matches_as_a_glob() {
    let tree = sums();
    for id in ["small/in/from one/a*", "small/in/from one/a*b ["] {
        assert_eq!(tree.ids(&format!("{SUM} --case '{id}'")), [id]);
    }
    assert_eq!(
        tree.ids(&format!("{SUM} --case 'small/in/from one/*'"))
            .len(),
        2
    );
    tree.check_sums("--skip 'small/in/from one/a*'")
        .has_outcomes("passed untested untested passed passed");
    tree.cxtm(&format!("verify run.json {SUM} --engine engine.toml"))
        .exits(0);

    tree.replace(CASES, "6.0", "7")
        .check_sums("--write-known-failures")
        .exits(0);
    tree.check_sums("").exits(0);
    tree.replace(CASES, "\"is\": 5", "\"is\": 4")
        .check_sums("")
        .exits(1)
        .is_qualified_by(Qualification::Failures(1));
}

#[test]
fn ids_stay_put_when_a_case_is_added_before_them() {
    for preset_has_names in [true, false] {
        let tree = sums();
        if !preset_has_names {
            tree.replace("sum.toml", "\nname =", "\nspec =");
        }
        let before = tree.ids(SUM);
        tree.replace(
            CASES,
            "{\"title\": \"a*\"",
            "{\"title\": \"new\", \"terms\": \"8\"}, {\"title\": \"a*\"",
        );
        let after = tree.ids(SUM);
        assert!(
            after.len() == 6 && before.iter().all(|id| after.contains(id)),
            "{after:?}"
        );
    }
    let tree = sums();
    tree.replace(CASES, "a*b [", "a*");
    assert!(
        tree.ids(SUM)
            .contains(&"small/in/from one/a* (2)".to_owned())
    );
}

#[test]
fn the_digest_covers_every_input_and_the_comparison_but_no_description() {
    let digest =
        |file, old, new| sums().replace(file, old, new).check_sums("").digests()[0].to_owned();
    let usual = digest(CASES, "Two terms", "Other words");
    assert_eq!(usual, sums().check_sums("").digests()[0]);
    for (file, old, new) in [
        (CASES, "\"start\": 1", "\"start\": 1.0"),
        (CASES, "6.0", "6.5"),
        ("lib/offset", "0", "00"),
        ("sum.toml", "/took", "/is"),
        ("sum.toml", "example.org/lib", "example.com/lib"),
        ("sum.toml", "expected = \"#/sum\"", "verdict-only = true"),
    ] {
        assert_ne!(digest(file, old, new), usual, "{new}");
    }
}

#[test]
fn a_doctored_claim_about_a_preset_does_not_hold() {
    let tree = sums();
    let run = tree.replace(CASES, "6.0", "7").check_sums("");
    let at = run
        .rows()
        .iter()
        .position(|row| row["outcome"] == "failed")
        .unwrap();
    let mut claim = run.record.clone();
    claim["cases"][at]["digests"]["expected"] = format!("sha256:{:064}", 0).into();
    tree.write("claim.json", claim.to_string());
    tree.cxtm(&format!("verify claim.json {SUM}"))
        .exits_saying(1, "it has another expected result");
    tree.replace("run.json", "\"declinedTags\"", "\"other\"");
    tree.cxtm(&format!("verify run.json {SUM}"))
        .exits_saying(1, "nothing in the run kept it from being tested");
}

#[test]
fn an_engine_gets_the_original_bytes_and_one_copy_of_a_shared_folder() {
    let tree = sums();
    tree.replace(
        CASES,
        "\"start\": 1,",
        "\"start\": [1.0,  123456789012345678901234567890],",
    );
    tree.write("spy.sh", r#"cat "$1" >>starts; echo "$2" >>folders; cat "$3" >index; ls -A "$(dirname "$1")" >beside"#);
    tree.check("--preset sum.toml --case 'small/in/from one/*' -j1 --cmd 'sh spy.sh {input:start} {input:lib} {inputs}'");
    assert!(
        tree.read("starts")
            .contains("[1.0,  123456789012345678901234567890]")
    );
    let folders = tree.read("folders");
    assert_eq!(
        folders,
        format!("{}\n", folders.lines().next().unwrap()).repeat(2)
    );
    assert_eq!(tree.read("beside"), ".inputs.json\nstart.json\nterms.txt\n");
    let index: serde_json::Value = serde_json::from_str(&tree.read("index")).unwrap();
    assert_eq!(
        index["terms"][0]["base"],
        "https://example.org/cases/terms.txt"
    );
    assert_eq!(index["lib"][0]["base"], "https://example.org/lib/");
    tree.check("--preset sum.toml --cmd 'cat {input:strat}'")
        .exits_saying(1, "has only {input:terms}, {input:start}, {input:lib}");
}

#[test]
fn where_only_a_verdict_counts_the_output_is_ignored() {
    let tree = sums();
    tree.replace("sum.toml", "expected = \"#/sum\"", "verdict-only = true");
    tree.write("engine.sh", r#"grep -q x "$1" && exit 3; printf '\377<'"#);
    tree.check_sums("").exits(0);
    tree.write("engine.sh", "exit 3")
        .check_sums("")
        .has_outcomes("failed untested failed failed cantTell");
}

#[test]
fn a_list_file_chooses_the_cases_however_it_was_saved() {
    let tree = files("only = 'lists/v1'");
    tree.write("good/newer.kv", "flawed\n");
    tree.write("lists/v1", "\u{feff}# Version 1\r\n..\\good\\a\\one.kv\r\n\r\n../good/a/one.out\r\n ../bad/two.kv \r\n../bad/two.kv");
    tree.check_files()
        .exits(0)
        .has_outcomes("passed passed")
        .has_run_everything();
    tree.append("lists/v1", "\n../bad/gone.kv\n../bad/odd.KV\n");
    tree.check_files()
        .has_outcomes("passed cantTell passed")
        .has_not_run("bad/odd.KV is not run");
}

#[test]
fn what_looks_like_a_case_and_is_not_run_makes_the_run_partial() {
    files("")
        .write("good/b.KV", "")
        .check_files()
        .has_not_run("another letter case");
    files("")
        .remove("bad/two.kv")
        .check_files()
        .has_not_run("`bad/*.kv` matches no file");
    sums()
        .write("cases/other.json", "{}")
        .check_sums("")
        .has_not_run("`each` finds nothing");
}

#[test]
fn a_missing_or_converted_expected_result_is_a_broken_case() {
    for (tree, words) in [
        (
            files("").remove("good/a/one.out"),
            "good/a/one.out is missing",
        ),
        (files("").write("good/a/one.out", "1\r\n"), "autocrlf"),
    ] {
        assert_eq!(
            tree.check_files().exits_saying(1, words).column("outcome")[0],
            "cantTell"
        );
        tree.cxtm("lint --preset kv.toml --root .")
            .exits_saying(1, words);
    }
}

#[test]
fn an_engine_finds_the_files_beside_its_input_but_no_answer() {
    let tree = files("beside = '**'");
    tree.write("good/a/parts/x.inc", "").write(
        "engine.sh",
        r#"cd "$(dirname "$1")" && find . -type f | sort >"$HERE/seen""#,
    );
    tree.check("--preset kv.toml --case one.kv --cmd 'sh engine.sh {}'");
    assert_eq!(tree.read("seen"), "./input.kv\n./parts/x.inc\n");
}

#[test]
fn a_mistake_in_a_preset_is_named() {
    for (old, new, words) in [
        (
            "cases/**/*.json",
            "tests/*.json",
            "`tests/*.json` matches no file",
        ),
        ("cases/**/*.json", "../*.json", "outside the root"),
        ("cases/**/*.json", "/etc/*", "outside the root"),
        (
            "expected = \"#/sum\"",
            "expected = \"{dir}/../../x\"",
            "outside the root",
        ),
        ("\"lib/\"", "\"../\"", "outside the root"),
        ("\"lib/\"", "\"libs/\"", "missing or empty"),
        ("\"lib/\"", "\"cases/\"", "would tell the engine the answer"),
        ("text:#/terms", "#", "reveals the answer"),
        ("text:#/terms", "{path}", "reveals the answer"),
        ("text:#/terms", "#/sum/is", "reveals the answer"),
        ("text:#/terms", "#/outcome", "reveals the answer"),
        ("/*/tests/*", "/*/test/*", "matches no case"),
        ("{stem}", "{steam}", "no placeholder {steam}"),
        ("{stem}", "{3}", "that many wildcards"),
        ("{stem}", "{path}", "cannot hold a `/`"),
        (
            "{text:#/title}\"\ndesc",
            "{text:#/name}\"\ndesc",
            "`name` finds nothing",
        ),
        ("== \"error\"", "== error", "double quotes"),
        (
            "lib = \"lib/\"",
            "lib = \"lib/\"\nexpected = \"#/x\"",
            "belongs under [cases]",
        ),
        ("expected = \"#/sum\"", "expected = []", "one or more"),
        (" == ", " = ", "is not a condition"),
        ("#/disabled", "#/a and not #/b", "is not a condition"),
        ("#/disabled", "/disabled", "starts with `#`"),
        ("except-if", "skip-if", "unknown field `skip-if`"),
        ("model = \"value\"", "", "need `model"),
        ("format = 1", "format = 2", "format 2"),
    ] {
        let tree = sums();
        tree.replace("sum.toml", old, new)
            .check_sums("")
            .exits_saying(2, words)
            .says("the preset sum.toml");
    }
    sums()
        .replace(CASES, "\"any\",", "\"any\"")
        .check_sums("")
        .exits_saying(2, "cases/small.json: it is not JSON")
        .says("line 8");
    sums()
        .cxtm("list --preset sum.toml")
        .fails(2, "needs --root");
    sums()
        .cxtm("list --preset toml --root .")
        .fails(2, "toml-1.0, toml-1.1");
    for path in ["sum.toml", CASES, "lib/new"] {
        sums().check_sums(&format!("--report csv={path}")).exits(2);
    }
}

#[test]
fn the_toml_preset_compares_scalars_by_value_and_by_type() {
    let scalar =
        |kind: &str, value: &str| format!(r#"{{"a": {{"type": "{kind}", "value": "{value}"}}}}"#);
    let (float, instant) = (("float", "1.0"), ("datetime", "2001-02-03T04:05:06+01:00"));
    for (expected, found, status) in [
        (float, ("float", "1e0"), 0),
        (float, ("integer", "1"), 1),
        (instant, ("datetime", "2001-02-03 03:05:06.000z"), 0),
        (instant, ("datetime", "2001-02-03T04:05:06Z"), 1),
        (instant, ("datetime-local", "2001-02-03T04:05:06"), 1),
    ] {
        let tree = Folder::with(&[
            ("tests/files-toml-1.0.0", "valid/a.toml\nvalid/a.json\n"),
            ("tests/valid/a.toml", &scalar(found.0, found.1)),
            ("tests/valid/a.json", &scalar(expected.0, expected.1)),
            ("tests/invalid/b.toml", ""),
        ]);
        tree.check("--preset toml-1.0 --cmd cat").exits(status);
        tree.check("--cmd cat").fails(2, "give --preset toml-1.0");
    }
}

#[test]
fn in_the_yaml_preset_the_marker_outranks_the_events_and_a_copy_does_the_same() {
    let tree = Folder::with(&[
        ("A/in.yaml", "a\n"),
        ("A/test.event", "a\n"),
        ("A/===", "A title\n"),
        ("B/00/in.yaml", "b\n"),
        ("B/00/test.event", "b\n"),
        ("B/00/error", ""),
    ]);
    let run = tree.check("--preset yaml --cmd cat");
    assert_eq!(
        run.has_outcomes("passed failed").column("id"),
        ["yaml/in/A", "yaml/invalid/B/00"]
    );
    assert_eq!(run.row("yaml/in/A")["description"], "A title");
    tree.write("yaml.toml", tree.cxtm("show --preset yaml").output());
    assert_eq!(
        tree.check("--preset yaml.toml --cmd cat").digests(),
        run.digests()
    );
}

#[test]
fn a_status_that_is_misread_points_to_its_cure() {
    let tree = files("");
    tree.write("engine.sh", super::RIGHT.replace("65", "1"));
    tree.check_files().exits_saying(1, "say --reject-status 1");
    tree.check("--preset kv.toml --cmd 'sh engine.sh {}' --reject-status 1")
        .exits(0)
        .has_no_warning();
    tree.write("engine.sh", super::RIGHT.replace("65", "69"));
    tree.check_files().exits_saying(1, "[declined-tags]");
    sums()
        .replace("engine.toml", "big-numbers", "bignum")
        .check_sums("")
        .says("`bignum`, which no case");
    sums()
        .replace("engine.toml", "it has 64 bits", "")
        .check_sums("")
        .fails(2, "has no reason");
}

#[test]
fn a_careless_preset_gives_no_silent_pass() {
    // A result that is `null`, or that a mistyped condition overlooks, is still compared.
    sums()
        .replace(CASES, r#"{"is": 6.0}"#, "null")
        .check_sums("")
        .exits(1);
    sums()
        .replace(CASES, "6.0", "7")
        .replace("sum.toml", "not #/sum", "not #/comment")
        .check_sums("")
        .exits(1);

    let mistyped = sums();
    mistyped
        .replace("sum.toml", "#/outcome", "#/outcom")
        .replace("sum.toml", "expected = \"#/sum\"", "verdict-only = true");
    mistyped
        .check("--preset sum.toml --cmd true")
        .is_qualified_by(Qualification::Limit {
            suite: "small".to_owned(),
            limit: Limit::VerdictOnly,
        });
    mistyped
        .cxtm(&format!("verify run.json {SUM}"))
        .says("only whether an input is accepted")
        .says("excludes 1 case");

    let told = files("");
    told.write("bad/three.txt", "")
        .replace("kv.toml", "bad/*.kv", "bad/*.txt");
    told.check_files()
        .fails(2, "would tell the engine whether it is valid");
    told.replace("kv.toml", "[cases]", "extension = 'kv'\n[cases]")
        .check_files()
        .exits(1);

    sums()
        .replace(
            CASES,
            "{\"title\": \"from nothing\"",
            "{\"test\": []}, {\"title\": \"from nothing\"",
        )
        .check_sums("")
        .has_not_run("small.json#/1 is not run");
    files("")
        .write("good/.b.kv", "")
        .check_files()
        .has_not_run("good/.b.kv is not run: it is hidden");
    files("except = '**/.*'")
        .write("good/.b.kv", "")
        .check_files()
        .has_run_everything();
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_missed_only_if_its_cases_are_not_run_anyway() {
    let tree = files("");
    let link =
        |target, name| std::os::unix::fs::symlink(tree.path(target), tree.path(name)).unwrap();
    link("good/a", "good/latest");
    tree.check_files()
        .has_outcomes("passed passed")
        .has_run_everything();
    link("bad", "good/more");
    tree.check_files()
        .has_not_run("good/more is not run: it is a link to a folder");
}

#[test]
fn conditions_tell_a_missing_place_from_one_that_is_false() {
    for (condition, invalid) in [
        ("#/x", "one"),
        ("not #/x", "false missing null"),
        ("exists #/x", "false null one"),
        ("not exists #/x", "missing"),
        ("#/x==1", "one"),
        ("#/x != 1", "false null"),
        ("not #/x == 1", "false missing null"),
    ] {
        let cases =
            r#"{"false": {"x": false}, "missing": {}, "null": {"x": null}, "one": {"x": 1}}"#;
        let preset = format!(
            "inputs.a = 'literal:'\n[cases]\nfiles = '*.json'\neach = '/*'\nname = '{{key}}'\ninvalid-if = '{condition}'"
        );
        let ids =
            Folder::with(&[("a.json", cases), ("p.toml", &preset)]).ids("--preset p.toml --root .");
        let found = Vec::from_iter(ids.iter().filter_map(|id| id.strip_prefix("p/invalid/")));
        assert_eq!(found.join(" "), invalid, "{condition}");
    }
}

impl Run {
    /// Asserts that the record lists something that was not run, in these words.
    #[track_caller]
    pub(super) fn has_not_run(&self, words: &str) -> &Self {
        let not_run = &self.typed_record().runs[0].not_run;
        assert!(not_run.iter().any(|it| it.contains(words)), "{not_run:?}");
        self
    }

    #[track_caller]
    pub(super) fn has_run_everything(&self) -> &Self {
        assert_eq!(self.typed_record().runs[0].not_run, [""; 0]);
        self
    }

    #[track_caller]
    pub(super) fn has_no_warning(&self) -> &Self {
        assert_eq!(self.typed_record().warnings().next(), None);
        self
    }
}

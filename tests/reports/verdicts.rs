//! One assessment decides: the exit status, the last line, the badge and the record all agree.

use runner::assessment::{Assessment, Limit, Qualification, Status};
use runner::record::Conformance::{self, Conforms, DoesNotConform, NotShown, NotTested};
use runner::record::{Problem, Record};
use serde_json::{Value, json};

use crate::support::{Folder, Run};

const GREEN: &str = "#1a7f37";
pub(super) const RIGHT: &str = "command = 'tr a-z A-Z'\nemits = 'text'\n";

/// Two suites of two cases, whose results are their inputs in capitals.
pub(super) fn capitals() -> Folder {
    let tree = Folder::with(&[
        ("right.toml", RIGHT),
        ("wrong.toml", "command = 'cat'\nemits = 'text'"),
    ]);
    for suite in ["other", "up"] {
        tree.write(
            &format!("suites/{suite}.toml"),
            "model = 'text'\nextension = 'txt'",
        );
        for (name, result) in [("a", "A"), ("b", "B")] {
            tree.write(&format!("in/{suite}/{name}.txt"), name);
            tree.write(&format!("baseline/{suite}/{name}.txt.cxtm"), result);
        }
    }
    tree
}

fn typed(record: &Value) -> Record {
    Record::parse(record.to_string().as_bytes(), "the record").unwrap()
}

fn verdicts(record: &Value) -> Vec<Conformance> {
    let record = typed(record);
    Assessment::of(&record)
        .verdicts()
        .map(|it| it.verdict)
        .collect()
}

/// What qualifies the last verdict.
fn qualifications(record: &Value) -> Vec<Qualification> {
    let record = typed(record);
    Assessment::of(&record)
        .verdicts()
        .last()
        .unwrap()
        .qualifications
        .clone()
}

/// Runs a check, and holds its badge and its record to its verdicts.
#[track_caller]
fn check(tree: &Folder, options: &str, status: i32, expected: &[Conformance]) -> Run {
    let run = tree.check(&format!("{options} --report badge=badge.svg"));
    assert_eq!(verdicts(&run.exits(status).record), expected);
    let stated = typed(&run.record).verdicts.into_iter().map(|it| it.verdict);
    assert_eq!(Vec::from_iter(stated), expected);
    let conforms = expected.iter().all(|it| *it == Conformance::Conforms);
    assert_eq!(tree.read("badge.svg").contains(GREEN), conforms);
    run
}

/// Every member of `old` is in `new`, with the same value.
#[track_caller]
pub(super) fn assert_holds_all_of(new: &Value, old: &Value) {
    match old {
        Value::Object(members) => members
            .iter()
            .for_each(|(key, old)| assert_holds_all_of(&new[key], old)),
        Value::Array(items) => {
            assert_eq!(new.as_array().unwrap().len(), items.len());
            items
                .iter()
                .enumerate()
                .for_each(|(at, old)| assert_holds_all_of(&new[at], old));
        }
        _ => assert_eq!(new, old),
    }
}

#[test]
fn an_error_touches_only_its_own_engine_and_suite() {
    let tree = capitals();
    tree.write(
        "stale.toml",
        format!("{RIGHT}[known-failures]\n'up/in/gone.txt' = 'old'"),
    );
    let both = "--engine right.toml --engine stale.toml";
    check(&tree, both, 1, &[Conforms, Conforms, NotShown, NotShown]);
    tree.replace("stale.toml", "gone.txt", "a.txt");
    let run = check(&tree, both, 1, &[Conforms, Conforms, Conforms, NotShown]);
    let case = "up/in/a.txt".to_owned();
    assert_eq!(
        typed(&run.record).runs[0].problems[0].problem,
        Problem::KnownFailurePasses { case }
    );
}

#[test]
fn the_badge_is_green_exactly_when_the_verdict_is_conforms() {
    let tree = capitals();
    tree.write("untidy.toml", format!("{RIGHT}teardown = 'false'"));
    check(&tree, "up --engine untidy.toml", 1, &[NotShown]);
    check(&tree, "up --engine right.toml --case a.txt", 0, &[NotShown]);

    tree.write("baseline/up/b.txt.cxtm", "wrong");
    check(&tree, "up --engine right.toml", 1, &[DoesNotConform]);
    tree.write(
        "excused.toml",
        format!("{RIGHT}[known-failures]\n'b.txt' = 'later'"),
    );
    check(&tree, "up --engine excused.toml", 0, &[DoesNotConform]);
    tree.write(
        "suites/up.csv",
        "case,status\na.txt,agreed\nb.txt,disputed\n",
    );
    check(&tree, "up --engine right.toml", 0, &[Conforms]);
}

#[test]
fn engines_are_never_added_together() {
    let tree = capitals();
    let run = check(
        &tree,
        "up --engine right.toml --engine wrong.toml --quiet",
        1,
        &[Conforms, DoesNotConform],
    );
    insta::assert_snapshot!(run.stdout, @r"
    right: 2 passed, 0 failed, 0 cantTell, 0 untested
    wrong: 0 passed, 2 failed, 0 cantTell, 0 untested; 2 failures count
    1 of 2 engines passed
    ");
    assert!(
        tree.read("badge.svg")
            .contains(">right: 100% · 2 passed | wrong: 0% · 2 failed<")
    );

    // An engine that claims none of the suites fails no build, but has not passed.
    tree.write("idle.toml", format!("{RIGHT}syntaxes = ['other']"));
    let run = check(
        &tree,
        "up --engine right.toml --engine idle.toml",
        0,
        &[Conforms, NotTested],
    );
    assert_eq!(
        Assessment::of(&typed(&run.record)).engines[1].status,
        Status::NothingTested
    );
}

#[test]
fn a_run_that_was_cut_short_never_conforms() {
    let tree = capitals();
    let mut record = check(&tree, "up --engine right.toml --repeat 2", 0, &[Conforms]).record;
    record["runs"][0]["interrupted"] = json!(true);
    assert_eq!(verdicts(&record), [NotShown]);

    // The failure in the other suite comes last, and stops the run before its second round.
    tree.write(
        "last.sh",
        "echo >>asked; [ $(wc -l <asked) = 4 ] && exit 3; tr a-z A-Z",
    );
    let run = tree.check("--cmd 'sh last.sh' --emits text --repeat 2 --max-failures 1 --jobs 1");
    let record = typed(&run.exits(1).record);
    let assessment = Assessment::of(&record);
    let clean = assessment
        .verdicts()
        .find(|it| it.totals.passed == 2)
        .unwrap();
    assert_eq!(clean.verdict, NotShown);
    assert!(
        clean
            .qualifications
            .contains(&Qualification::FewerRepeats(2))
    );
}

#[test]
fn shards_of_engine_files_that_differ_stay_apart() {
    let tree = capitals();
    for (second, engines) in [("'1' # The same.", 1), ("'2'", 2)] {
        for (shard, value) in [(1, "'1'"), (2, second)] {
            tree.write("e.toml", format!("{RIGHT}[env]\nV = {value}"));
            tree.save_run(
                &format!("{shard}.json"),
                &format!("up --engine e.toml --shard {shard}/2"),
            );
        }
        let joined = tree.cxtm("report 1.json 2.json --report json=-").output();
        let found = verdicts(&serde_json::from_str(&joined).unwrap());
        assert_eq!(found, [&[Conforms][..], &[NotShown, NotShown]][engines - 1]);
    }
}

#[test]
fn shards_without_fingerprints_do_not_show_that_their_variables_agree() {
    let tree = capitals();
    tree.write("e.toml", format!("{RIGHT}[env]\nV = '1'"));
    for shard in [1, 2] {
        let mut record =
            tree.save_run("run.json", &format!("up --engine e.toml --shard {shard}/2"));
        record["engines"][0]["fingerprint"] = Value::Null;
        tree.write(&format!("{shard}.json"), record.to_string());
    }
    let joined = tree.cxtm("report 1.json 2.json --report json=-").output();
    assert_eq!(
        verdicts(&serde_json::from_str(&joined).unwrap()),
        [NotShown]
    );
}

#[test]
fn only_keeps_nothing_of_the_engines_that_it_drops() {
    let tree = capitals();
    let trouble =
        "teardown = 'false'\n[declined-tags]\nunused = 'why'\n[known-failures]\n'gone.txt' = 'old'";
    tree.write("rival.toml", format!("{RIGHT}{trouble}"));
    let mut record = tree.save_run("run.json", "up --engine right.toml --engine rival.toml");
    for revision in [1, 0] {
        if revision == 0 {
            // An earlier release kept only sentences, and kept them all with the run.
            record["runs"][0]["warnings"] = record["engines"][1]["warnings"].clone();
            record["runs"][0]["problems"] = json!([]);
        }
        record["revision"] = json!(revision);
        tree.write("run.json", record.to_string());
        let kept = tree
            .cxtm("report run.json --only right --report json=-")
            .output();
        assert!(!kept.contains("rival"), "{kept}");
        assert_eq!(verdicts(&serde_json::from_str(&kept).unwrap()), [Conforms]);
    }
}

#[test]
fn a_verdict_names_its_manifest() {
    let manifest = "@prefix mf: <http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#> .
        <> <http://www.w3.org/2000/01/rdf-schema#label> 'A few'; mf:entries (<#t>) .
        <#t> a <http://www.w3.org/ns/rdftest#TestNTriplesPositiveSyntax>; mf:action <t.nt> .";
    let tree = Folder::with(&[("few/manifest.ttl", manifest), ("few/t.nt", "")]);
    let run = check(&tree, "--manifest few/manifest.ttl", 0, &[Conforms]);
    let limit = Limit::Part("few/manifest.ttl (A few)".to_owned());
    let suite = "n-triples".to_owned();
    assert!(qualifications(&run.record).contains(&Qualification::Limit { suite, limit }));
    for format in ["markdown", "html", "badge", "junit"] {
        assert!(
            tree.render(&run.record, format)
                .contains("few/manifest.ttl (A few)"),
            "{format}"
        );
    }
}

#[test]
fn a_verdict_names_the_options_of_a_users_preset() {
    let preset = "model = 'value'\n[cases]\nvalid = '*.in'\nexpected = '{stem}.out'\n[compare]\nignore = ['/b']";
    let tree = Folder::with(&[
        ("p.toml", preset),
        ("a.in", r#"{"b": 1}"#),
        ("a.out", r#"{"b": 2}"#),
    ]);
    let run = check(&tree, "--preset p.toml --cmd cat", 0, &[Conforms]);
    let limit = Limit::UsersOptions(vec!["ignore = /b".to_owned()]);
    let suite = "p".to_owned();
    assert!(qualifications(&run.record).contains(&Qualification::Limit { suite, limit }));
    for format in ["markdown", "html", "csv", "earl", "earl-extended", "junit"] {
        assert!(
            tree.render(&run.record, format).contains("ignore = /b"),
            "{format}"
        );
    }
}

#[test]
fn earl_is_not_ready_if_the_engine_never_ran() {
    let tree = super::sample();
    let is_ready = |tree: &Folder| {
        let run = tree.check("toy --engine engine.toml");
        !tree.render(&run.record, "earl").contains("NOT READY")
    };
    assert!(is_ready(&tree));
    tree.replace("engine.toml", "sh engine.sh", "sh absent.sh");
    assert!(!is_ready(&tree));
    tree.replace("engine.toml", "sh absent.sh", "./no-such-engine");
    assert!(!is_ready(&tree));
}

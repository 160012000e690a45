//! No edit of one field makes a true record claim more and still verify.

use std::sync::LazyLock;

use base::Digest;
use model::Models;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config as Settings, RngSeed, TestRunner};
use runner::assessment::{Assessment, Limit, Qualification, Weight};
use runner::audit::Audit;
use runner::engine::Config;
use runner::record::{Conformance, Record, RunSpec};
use runner::run::{KnownFailures, Runner, Subject};
use serde_json::{Value, json};
use suite::{Catalog, Kit, Preset, folders};

use super::verdicts::{RIGHT, capitals};
use crate::support::Folder;

const MODELS: Models = Models(&[&model::text::Text, &model::value::Values, &rdf::Rdf]);
static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog {
    models: MODELS,
    editions: Vec::new(),
    notes: b"case",
});

/// A true record, with the suites and the engine that an auditor has.
struct Truth {
    tree: Folder,
    kit: Kit,
    engine: Config,
    record: Value,
}

impl Truth {
    fn new(
        tree: Folder,
        engine: &str,
        options: &str,
        layout: impl FnOnce(&suite::Root) -> anyhow::Result<Box<dyn suite::Layout>>,
    ) -> Self {
        tree.write("engine.toml", engine);
        let record = tree
            .check(&format!("--engine engine.toml {options}"))
            .record;
        let kit = Kit::open(&tree.path(""), &CATALOG, layout).unwrap();
        let mut engine = Config::from_file(&tree.path("engine.toml"), MODELS).unwrap();
        engine.default_emits = kit.emits();
        Self {
            tree,
            kit,
            engine,
            record,
        }
    }

    fn of_folders(tree: Folder, engine: &str, options: &str) -> Self {
        Self::new(tree, engine, options, |root| {
            Ok(folders::own(root)?.unwrap())
        })
    }

    fn verifies(&self, claim: &Record) -> bool {
        let Ok(mut audit) = Audit::of(claim, &self.kit) else {
            return false;
        };
        if !audit.discrepancies().is_empty() {
            return false;
        }
        let spec = RunSpec::default();
        let runner = Runner {
            known_failures: &[KnownFailures::of(&self.engine, None, &self.kit).unwrap()],
            ..Runner::new(&self.kit, &spec, Subject::Configured(&self.engine))
        };
        audit.repeat(&claim.engines[0], runner).is_ok() && audit.discrepancies().is_empty()
    }

    /// Edits the field at `pointer`, or deletes it if `value` is `None`.
    fn try_edit(&self, pointer: &str, value: Option<Value>) {
        let mut forged = self.record.clone();
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match (value.clone(), forged.pointer_mut(parent).unwrap()) {
            (Some(value), Value::Object(members)) => drop(members.insert(key.to_owned(), value)),
            (None, Value::Object(members)) => drop(members.remove(key)),
            (Some(value), Value::Array(items)) => items[key.parse::<usize>().unwrap()] = value,
            (None, Value::Array(items)) => drop(items.remove(key.parse().unwrap())),
            _ => unreachable!("a field lies in an object or an array"),
        }
        let Ok(forged) = parse(&forged) else { return };
        let truth = parse(&self.record).unwrap();
        assert!(
            !claims_more(&forged, &truth) || !self.verifies(&forged),
            "{pointer} as {value:?} in {}",
            self.tree.read("run.json")
        );
    }
}

fn parse(record: &Value) -> anyhow::Result<Record> {
    Record::parse(record.to_string().as_bytes(), "the record")
}

/// Whether any verdict has more passes, conforms where the true one does not, or has lost
/// something that qualified the true one.
fn claims_more(forged: &Record, truth: &Record) -> bool {
    let (forged, truth) = (Assessment::of(forged), Assessment::of(truth));
    forged.verdicts().any(|claimed| {
        let Some(true_one) = truth.verdicts().find(|it| it.suite.id == claimed.suite.id) else {
            return true;
        };
        let matters = |it: &&Qualification| {
            it.weight() > Weight::Remark
                || matches!(
                    it,
                    Qualification::Limit {
                        limit: Limit::Part(_),
                        ..
                    }
                )
        };
        let is_kept = |true_one: &Qualification| {
            claimed
                .qualifications
                .iter()
                .any(|it| is_like(it, true_one))
        };
        claimed.totals.passed > true_one.totals.passed
            || claimed.verdict == Conformance::Conforms && true_one.verdict != Conformance::Conforms
            || !true_one.qualifications.iter().filter(matters).all(is_kept)
    })
}

/// Words and counts may differ, and a failure is a failure whether it is known or not.
fn is_like(one: &Qualification, other: &Qualification) -> bool {
    match (one, other) {
        (Qualification::Limit { .. }, Qualification::Limit { .. }) => one == other,
        _ if one.weight() == Weight::Refutes => other.weight() == Weight::Refutes,
        _ => std::mem::discriminant(one) == std::mem::discriminant(other),
    }
}

/// Records that have, between them, every kind of qualification that an engine cannot shed.
fn truths() -> Vec<Truth> {
    let flaky = "[known-failures]\n'up/in/a.txt' = 'at times'\n[known-failure-kinds]\n'up/in/a.txt' = 'flaky'";
    let (failing, stray, tagged) = (capitals(), capitals(), capitals());
    failing
        .write("baseline/up/b.txt.cxtm", "wrong")
        .write("invalid/up/c.txt", "c");
    stray.write("in/up/.hidden.txt", "c");
    tagged.write("suites/up.csv", "case,tags\na.txt,hard\nb.txt,\n");

    let preset = "model = 'value'\n[cases]\nvalid = '*.in'\nexcept = 'b.in'\nexpected = '{stem}.out'\n[compare]\nignore = ['/b']";
    let values = Folder::with(&[
        ("p.toml", preset),
        ("a.in", "{}"),
        ("b.in", ""),
        ("a.out", "{}"),
    ]);
    let preset = Preset::from_file(&values.path("p.toml")).unwrap();
    let manifest = "@prefix mf: <http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#> .
        <> mf:entries (<#t>) .
        <#t> a <http://www.w3.org/ns/rdftest#TestNTriplesPositiveSyntax>; mf:action <t.nt> .";
    let w3c = Folder::with(&[("manifest.ttl", manifest), ("t.nt", "")]);
    vec![
        Truth::of_folders(failing, RIGHT, ""),
        Truth::of_folders(stray, RIGHT, "up"),
        Truth::of_folders(
            tagged,
            &format!("{RIGHT}[declined-tags]\nhard = 'later'"),
            "up",
        ),
        Truth::of_folders(capitals(), &format!("{RIGHT}teardown = 'false'"), "up"),
        Truth::of_folders(capitals(), &format!("{RIGHT}{flaky}"), "up --repeat 2"),
        Truth::of_folders(capitals(), RIGHT, "up --shard 1/2"),
        Truth::new(values, "command = 'cat'", "--preset p.toml", |root| {
            preset.layout(root)
        }),
        Truth::new(w3c, "command = 'true'", "", |root| {
            rdf::w3c::layout(root, "manifest.ttl", &Default::default())
        }),
    ]
}

/// The pointer to every member and item, at any depth.
fn pointers(value: &Value, at: &str, found: &mut Vec<String>) {
    let children: Vec<_> = match value {
        Value::Object(members) => members
            .iter()
            .map(|(key, it)| (base::json_pointer::escape(key), it))
            .collect(),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(at, it)| (at.to_string(), it))
            .collect(),
        _ => Vec::new(),
    };
    for (step, child) in children {
        let pointer = format!("{at}/{step}");
        pointers(child, &pointer, found);
        found.push(pointer);
    }
}

/// What a forger might put in place of `old`.
fn replacements(old: &Value) -> Vec<Value> {
    let words = [
        "passed",
        "untested",
        "accepted",
        "rejected",
        "unsupported",
        "smoke",
        "conforms",
        "cxtm",
        "up",
        "",
    ];
    match old {
        Value::Bool(is) => vec![json!(!is)],
        Value::Number(number) => vec![json!(0), json!(1), json!(number.as_u64().unwrap_or(0) + 1)],
        Value::String(_) => words
            .iter()
            .map(|it| json!(it))
            .chain([json!(Digest::of("A")), Value::Null])
            .collect(),
        _ => vec![json!([]), json!({}), Value::Null],
    }
}

#[test]
fn an_edit_of_one_field_is_refused_or_claims_no_more() {
    for truth in truths() {
        assert!(
            truth.verifies(&parse(&truth.record).unwrap()),
            "{}",
            truth.record
        );
        let mut fields = Vec::new();
        pointers(&truth.record, "", &mut fields);
        for pointer in &fields {
            truth.try_edit(pointer, None);
        }
        let mut changes = TestRunner::new(Settings {
            cases: 400,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Settings::default()
        });
        let outcome = changes.run(&any::<(Index, Index)>(), |(field, choice)| {
            let pointer = field.get(&fields);
            let choices = replacements(truth.record.pointer(pointer).unwrap());
            truth.try_edit(pointer, Some(choice.get(&choices).clone()));
            Ok(())
        });
        outcome.unwrap();
    }
}

/// A forger who also mends what the record states of itself is caught by the suites and the engine.
#[test]
fn a_record_that_is_edited_and_concluded_anew_is_refused() {
    let truths = truths();
    for (truth, members) in [
        (1, &["/runs/0/notRun"][..]),
        (3, &["/runs/0/problems", "/runs/0/errors"]),
        (4, &["/cases/0/flaky", "/cases/0/knownFailure"]),
        (6, &["/suites/0/usersOptions"]),
        (6, &["/suites/0/excepted"]),
        (7, &["/suites/0/verdictOnly"]),
        (7, &["/suites/0/part"]),
        (7, &["/runs/0/order"]),
    ] {
        let truth = &truths[truth];
        let mut forged = truth.record.clone();
        for pointer in members {
            let (parent, key) = pointer.rsplit_once('/').unwrap();
            let parent = forged.pointer_mut(parent).unwrap().as_object_mut().unwrap();
            parent.remove(key).expect(pointer);
        }
        let mut forged = parse(&forged).unwrap();
        forged.conclude();
        assert!(!truth.verifies(&forged), "{members:?}");
    }
}

#[test]
fn cases_under_a_tag_that_only_the_claim_declines_are_asked() {
    let mut truth = truths().swap_remove(2);
    truth.engine = Config::from_file(&truth.tree.path("right.toml"), MODELS).unwrap();
    assert!(!truth.verifies(&parse(&truth.record).unwrap()));
    // Saying that the run was cut short does not spare them.
    truth.record["runs"][0]["stoppedAfter"] = json!(1);
    assert!(!truth.verifies(&parse(&truth.record).unwrap()));
}

#[test]
fn a_record_that_is_made_to_look_old_conforms_to_nothing() {
    let mut record = capitals().check("up --engine right.toml").record;
    record.as_object_mut().unwrap().remove("revision");
    record["runs"][0].as_object_mut().unwrap().remove("order");
    assert_eq!(
        parse(&record).unwrap().verdicts[0].verdict,
        Conformance::NotShown
    );
}

#[test]
fn what_is_admitted_of_one_suite_excuses_nothing_in_another() {
    let list = |suite: &str| {
        let case = format!("'{suite}/in/a.txt'");
        format!(
            "{RIGHT}[known-failures]\n{case} = 'at times'\n[known-failure-kinds]\n{case} = 'flaky'"
        )
    };
    let mut truth = Truth::of_folders(capitals(), &list("other"), "");
    truth.tree.write("engine.toml", list("up"));
    truth.engine = Config::from_file(&truth.tree.path("engine.toml"), MODELS).unwrap();
    assert!(!truth.verifies(&parse(&truth.record).unwrap()));

    let truth = Truth::of_folders(capitals(), &format!("{RIGHT}teardown = 'false'"), "");
    for suite in ["other", "absent"] {
        let mut forged = truth.record.clone();
        forged["runs"][0]["problems"] =
            json!([{"engine": "engine", "suite": suite, "kind": "untyped", "message": "a note"}]);
        let mut forged = parse(&forged).unwrap();
        forged.conclude();
        assert!(!truth.verifies(&forged), "{suite}");
    }
}

#[test]
fn an_audit_without_the_engine_keeps_the_errors_that_are_admitted() {
    let truth = Truth::of_folders(capitals(), &format!("{RIGHT}teardown = 'false'"), "up");
    let claim = parse(&truth.record).unwrap();
    let audit = Audit::of(&claim, &truth.kit).unwrap();
    assert_eq!(audit.discrepancies(), [""; 0]);
    assert_eq!(
        audit.assessment().engines[0].suites[0].verdict,
        Conformance::NotShown
    );
}

//! Rust engines, through `cxtm::harness`.

use std::num::NonZeroUsize;

use cxtm::harness::{Check, Conformance, Emits, Engine, Failure, Input, Outcome, Response};
use runner::record::{Problem, Record};

use super::toy;
use crate::support::{FIRST, Folder, SECOND};

struct Toy(fn(&Input<'_>) -> Result<Response, Failure>);

impl Engine for Toy {
    fn name(&self) -> &str {
        "toy"
    }

    fn version(&self) -> Option<&str> {
        Some("1.0")
    }

    fn claims(&self, syntax: &str) -> bool {
        syntax != "ctm"
    }

    fn read(&self, input: &Input<'_>) -> Result<Response, Failure> {
        self.0(input)
    }
}

fn right(input: &Input<'_>) -> Result<Response, Failure> {
    assert_eq!(std::fs::read(input.path())?, input.bytes());
    assert!(input.base().starts_with("file:///") && !input.base().contains("invalid"));
    Ok(match input.bytes() {
        b"flawed\n" => Response::rejected_by("syntax", "it is flawed"),
        bytes => Response::accepted(bytes),
    })
}

fn check(tree: &Folder) -> Check {
    Check::new().root(tree.path(""))
}

/// The record of a check, which `verify` must find consistent with the suites in `tree`.
#[track_caller]
fn verified(tree: &Folder, check: Check, engine: Toy) -> Record {
    let path = tree.path("harness.json");
    let _ = check.report("json", &path).run(&engine).unwrap();
    tree.cxtm("verify harness.json --root .").exits(0);
    Record::load(&path).unwrap()
}

#[track_caller]
fn error(check: Check) -> String {
    check.run(&Toy(right)).unwrap_err().to_string()
}

#[test]
fn the_verdicts_are_those_of_the_command() {
    let tree = toy();
    for (engine, outcomes) in [
        (Toy(right), "passed passed passed"),
        (
            Toy(|_| Ok(Response::rejected("no"))),
            "failed failed cantTell",
        ),
        (
            Toy(|input| Ok(Response::accepted(input.bytes()))),
            "passed passed failed",
        ),
        (Toy(|_| Err("out of order".into())), "failed failed failed"),
        (
            Toy(|input| {
                if input.bytes() == b"first\n" {
                    panic!("oops")
                } else {
                    right(input)
                }
            }),
            "failed passed passed",
        ),
    ] {
        let summary = check(&tree).run(&engine).unwrap();
        let found: Vec<_> = summary
            .outcomes()
            .map(|(_, outcome)| outcome.as_str())
            .collect();
        assert_eq!(found.join(" "), outcomes, "{summary}");
        assert_eq!(summary.passed(), outcomes == "passed passed passed");
    }
}

#[test]
#[should_panic(expected = "failed toy/in/first.toy\n")]
fn a_failure_fails_the_test_and_is_named() {
    check(toy().write("in/toy/first.toy", "wrong"))
        .run(&Toy(right))
        .unwrap()
        .assert_passed();
}

/// Helper threads would wait for ever for the pool that the checks themselves occupy.
#[test]
fn a_check_in_rayons_pool_starts_no_threads() {
    let engine = Toy(|input| {
        assert!(rayon::current_thread_index().is_some());
        // This gives a helper the time to take the next case.
        std::thread::sleep(std::time::Duration::from_millis(20));
        right(input)
    });
    let tree = toy();
    let check = check(&tree).jobs(3.try_into().unwrap());
    let pool = rayon::ThreadPoolBuilder::new().build().unwrap();
    pool.install(|| check.run(&engine).unwrap().assert_passed());
}

#[test]
fn a_run_that_tests_nothing_has_not_passed() {
    let summary = Check::new().suite("ctm").run(&Toy(right)).unwrap();
    assert!(!summary.passed() && summary.count(Outcome::Untested) > 0);
}

#[test]
fn known_failures_filters_and_reports_work_as_on_the_command_line() {
    let tree = toy();
    let lenient = check(&tree)
        .known_failure(FIRST, "not yet")
        .skip("second.toy");
    let summary = lenient.run(&Toy(right)).unwrap();
    assert!(summary.to_string().contains("error: toy now passes"));
    let record = verified(&tree, lenient.clone(), Toy(right));
    let case = FIRST.to_owned();
    assert_eq!(
        record.runs[0].problems[0].problem,
        Problem::KnownFailurePasses { case }
    );

    tree.write("in/toy/first.toy", "wrong");
    lenient.run(&Toy(right)).unwrap().assert_passed();
    let record = verified(&tree, lenient, Toy(right));
    assert_eq!(record.cases[0].known_failure.as_deref(), Some("not yet"));
}

#[test]
fn mistakes_are_errors() {
    let tree = toy();
    tree.write("list.toml", "").check_engine("").exits(0);
    let listed = check(&tree).known_failures(tree.path("list.toml"));
    for (check, words) in [
        (check(&tree).case("none"), "no case matches"),
        (check(&tree).report("pdf", "out.pdf"), "no format `pdf`"),
        (check(&tree).shard(0, 2), "no shard 0/2"),
        (check(&tree).shard(1, 0), "no shard 1/0"),
        (check(&tree).decline_tag("red", " "), "has no reason"),
        (check(&tree).known_failures(tree.path("typo")), "no file"),
        (check(&tree).write_known_failures(), "needs the file"),
        (
            check(&tree).failed_in(tree.path("run.json")),
            "no case failed",
        ),
        (
            listed.report("csv", tree.path("list.toml")),
            "a list of known failures",
        ),
    ] {
        let error = error(check);
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn each_option_gives_the_record_that_the_command_gives() {
    let tree = toy();
    tree.write("suites/toy.csv", "case,tags\nfirst.toy,a b\nsecond.toy,a\n")
        .write("in/toy/first.toy", "wrong")
        .write("in/toy/second.toy", "wrong")
        .write("list.toml", "[known-failures]\n'first.toy' = 'later'")
        .check_engine("--report json=before.json");
    let (one, two) = (NonZeroUsize::MIN, 2.try_into().unwrap());
    let all = || check(&tree);
    for (check, options, engine_file) in [
        (all(), "", ""),
        (
            all().tag("a").tag("b").all_tags(),
            "--tag a --tag b --all-tags",
            "",
        ),
        (all().shard(2, 2), "--shard 2/2", ""),
        (all().repeat(two), "--repeat 2", ""),
        (
            all().max_failures(one).jobs(one).order("x"),
            "--max-failures 1 --jobs 1 --order x",
            "",
        ),
        (
            all().failed_in(tree.path("before.json")),
            "--failed-in before.json",
            "",
        ),
        (
            all().known_failures(tree.path("list.toml")),
            "--known-failures list.toml",
            "",
        ),
        (
            all().decline_tag("B", "not\nours"),
            "",
            "declined-tags.B = 'not ours'",
        ),
    ] {
        tree.write(
            "toy.toml",
            format!("command = 'sh engine.sh {{}}'\n{engine_file}"),
        );
        let command = tree.check(&format!("--engine toy.toml {options}"));
        let records = [verified(&tree, check, Toy(right)), command.typed_record()];
        let [ours, theirs] = records.map(|mut record| {
            record.runs[0].spec.arguments.clear();
            let rows = record
                .cases
                .into_iter()
                .map(std::sync::Arc::unwrap_or_clone);
            let rows = rows.map(|it| {
                (
                    it.id,
                    it.outcome,
                    it.message,
                    it.known_failure,
                    it.times_asked,
                )
            });
            let run = record.runs.remove(0);
            (
                Vec::from_iter(rows),
                record.verdicts,
                run.spec,
                run.stopped_after,
            )
        });
        assert_eq!(ours, theirs, "{options}{engine_file}");
    }
}

#[test]
fn a_check_that_passes_need_not_show_conformance() {
    let tree = toy();
    let conformance = |check: Check| {
        let summary = check.run(&Toy(right)).unwrap();
        summary.assert_passed();
        assert_eq!(summary.conformance("other"), None);
        summary.conformance("toy").unwrap()
    };
    assert_eq!(conformance(check(&tree)), Conformance::Conforms);
    assert_eq!(conformance(check(&tree).shard(1, 2)), Conformance::NotShown);
    tree.write("in/toy/first.toy", "wrong");
    let excused = check(&tree).known_failure(FIRST, "later");
    assert_eq!(conformance(excused), Conformance::DoesNotConform);
}

#[test]
fn the_list_of_known_failures_can_be_written() {
    let tree = toy();
    let listed = check(&tree).known_failures(tree.path("list.toml"));
    for (failing, mended) in [("first", SECOND), ("second", FIRST)] {
        tree.valid("first")
            .write(&format!("in/toy/{failing}.toy"), "wrong");
        verified(&tree, listed.clone().write_known_failures(), Toy(right));
        listed.run(&Toy(right)).unwrap().assert_passed();
        assert!(!tree.read("list.toml").contains(mended));
    }
}

#[test]
fn an_engine_emits_what_the_preset_says() {
    let preset = "model = 'value'\n[cases]\nvalid = '*.in'\nexpected = '{stem}.out'";
    let tree = Folder::with(&[("p.toml", preset), ("a.in", "[1.0]"), ("a.out", "[1]")]);
    let check = check(&tree).preset(tree.path("p.toml"));
    check.run(&Toy(right)).unwrap().assert_passed();
}

#[test]
fn a_summary_shows_more_on_request() {
    let preset = "model = 'value'\n[cases]\nvalid = '*.in'\nexpected = '{stem}.out'";
    let tree = Folder::with(&[("p.toml", preset), ("a.in", "1"), ("a.out", "2")]);
    tree.write("right.in", "1").write("right.out", "1");
    let usual = check(&tree).preset(tree.path("p.toml"));
    let shown = |check: &Check| check.run(&Toy(right)).unwrap().to_string();
    for (check, addition) in [
        (usual.clone().verbose(), "right.in"),
        (usual.clone().byte_diff(), "<number>"),
    ] {
        assert!(shown(&check).contains(addition), "{}", shown(&check));
        assert!(!shown(&usual).contains(addition), "{}", shown(&usual));
    }
}

#[test]
fn a_query_gets_each_named_graph_with_its_base_and_earl_is_ready() {
    let manifest = "PREFIX mf: <http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#>
        PREFIX qt: <http://www.w3.org/2001/sw/DataAccess/tests/test-query#>
        <> mf:entries (<#t>); mf:assumedTestBase <https://example.org/tests/> .
        <#t> a mf:QueryEvaluationTest; mf:result <result.nt>;
            mf:action [qt:query <query.rq>; qt:graphData <a.nt>, <b.nt>] .";
    let result = "<https://example.org/tests/a.nt> <urn:size> \"0\" .
        <https://example.org/tests/b.nt> <urn:size> \"1\" .";
    let tree = Folder::with(&[
        ("manifest.ttl", manifest),
        ("query.rq", "CONSTRUCT WHERE {}"),
        ("a.nt", ""),
        ("b.nt", "<urn:s> <urn:p> <urn:o> ."),
        ("result.nt", result),
    ]);
    let sizes = Toy(|input| {
        let first = input.files("graphData").next().unwrap();
        assert_eq!(input.named("graphData"), Some(first.path()));
        let mut output = String::new();
        for graph in input.files("graphData") {
            let size = std::fs::read_to_string(graph.path())?.lines().count();
            output += &format!("<{}> <urn:size> \"{size}\" .\n", graph.base());
        }
        Ok(Response::accepted(output))
    });
    let check = Check::new()
        .manifest(tree.path("manifest.ttl"))
        .project("https://example.org/toy#it", "https://example.org/toy")
        .developer("Us", "https://example.org/#us")
        .assertor("Us", "https://example.org/#us")
        .report("earl", tree.path("earl.ttl"));
    let record = verified(&tree, check, sizes);
    assert_eq!(
        record.verdicts[0].verdict,
        Conformance::Conforms,
        "{record:#?}"
    );
    let earl = tree.read("earl.ttl");
    assert!(earl.starts_with("@prefix"), "{earl}");
}

#[test]
fn the_kit_canonicalizes_what_an_engine_emits() {
    struct Echo;
    impl Engine for Echo {
        fn name(&self) -> &str {
            "echo"
        }
        fn emits(&self) -> Emits {
            Emits::Json
        }
        fn read(&self, input: &Input<'_>) -> Result<Response, Failure> {
            Ok(Response::accepted(input.bytes()))
        }
    }
    let tree = Folder::new();
    tree.write("suites/json.toml", "model = 'value'\nextension = 'json'")
        .write("in/json/a.json", "[1.0]");
    tree.cxtm("bless --root .").exits(0);
    check(&tree).run(&Echo).unwrap().assert_passed();
}

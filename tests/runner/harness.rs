//! Rust engines, through `cxtm::harness`.

use cxtm::harness::{Check, Emits, Engine, Failure, Input, Outcome, Response};

use super::toy;
use crate::support::{FIRST, Folder};

struct Toy(fn(&Input<'_>) -> Result<Response, Failure>);

impl Engine for Toy {
    fn name(&self) -> &str {
        "toy"
    }

    fn claims(&self, syntax: &str) -> bool {
        syntax == "toy"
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
        .skip("second.toy")
        .report("json", tree.path("out.json"));
    assert!(
        lenient
            .run(&Toy(right))
            .unwrap()
            .to_string()
            .contains("error: toy now passes")
    );
    tree.write("in/toy/first.toy", "wrong");
    lenient.run(&Toy(right)).unwrap().assert_passed();
    assert!(tree.read("out.json").contains("not yet"));

    let error = |check: Check| check.run(&Toy(right)).unwrap_err().to_string();
    assert!(error(check(&tree).case("none")).contains("no case matches"));
    assert!(error(check(&tree).report("pdf", "out.pdf")).contains("no format `pdf`"));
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

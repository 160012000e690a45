//! `cxtm judge`, as a test runner in any language would speak to it.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use runner::record::{Conformance, Outcome, Record};
use serde_json::{Value, json};

use super::toy;
use crate::support::{FIRST, Folder, Run, SECOND, THIRD};

/// Gives the members of the answer to an input.
type Read = fn(&str) -> Value;

fn right(input: &str) -> Value {
    match input.contains("flawed") {
        true => rejects(input),
        false => json!({"status": "accepted", "output": input}),
    }
}

fn rejects(_input: &str) -> Value {
    json!({"status": "rejected", "error": "no"})
}

fn misreads_first(input: &str) -> Value {
    right(&input.replace("first", "worst"))
}

struct Judge {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
    tests: Vec<String>,
    /// The content of each input that the engine was given.
    asked: Vec<String>,
}

impl Judge {
    fn start(folder: &Folder, options: &str) -> Self {
        let mut command = folder.command(&format!("judge --root . {options}"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let mut judge = Self {
            lines: BufReader::new(process.stdout.take().unwrap()).lines(),
            process,
            tests: Vec::new(),
            asked: Vec::new(),
        };
        let listing = judge.exchange(&json!({"protocol": 1, "name": "engine"}));
        for test in listing["tests"].as_array().unwrap() {
            judge.tests.push(test["name"].as_str().unwrap().to_owned());
        }
        judge
    }

    fn exchange(&mut self, message: &Value) -> Value {
        writeln!(self.process.stdin.as_ref().unwrap(), "{message}").unwrap();
        serde_json::from_str(&self.lines.next().unwrap().unwrap()).unwrap()
    }

    fn test(&mut self, name: &str, read: Read) -> Value {
        self.carry_out(&json!({"do": "test", "name": name}), read)
    }

    fn carry_out(&mut self, order: &Value, read: Read) -> Value {
        let mut message = self.exchange(order);
        while message.get("result").is_none() {
            let members = Vec::from_iter(message.as_object().unwrap().keys());
            assert_eq!(members.len(), 4, "id, syntax, path and base: {message}");
            let input = std::fs::read_to_string(message["path"].as_str().unwrap()).unwrap();
            let mut answer = read(&input);
            answer["id"] = message["id"].clone();
            self.asked.push(input);
            message = self.exchange(&answer);
        }
        message
    }

    /// The results of these tests, with spaces between them.
    fn results(&mut self, names: &[impl AsRef<str>], read: Read) -> String {
        let mut results = Vec::new();
        for name in names {
            let result = self.test(name.as_ref(), read);
            results.push(result["result"].as_str().unwrap().to_owned());
        }
        results.join(" ")
    }

    fn review(&mut self, read: Read) -> Value {
        self.carry_out(&json!({"do": "review"}), read)["result"].clone()
    }
}

impl Drop for Judge {
    fn drop(&mut self) {
        let status = self.process.wait().unwrap();
        assert!(status.success() || std::thread::panicking());
    }
}

fn with_input(folder: &Folder, options: &str, input: &str) -> Run {
    let input = std::fs::File::open(folder.write("said.txt", input).path("said.txt"));
    let mut command = folder.command(&format!("judge --root . {options}"));
    folder.run(command.stdin(input.unwrap()))
}

fn record(folder: &Folder) -> Record {
    Record::load(&folder.path("claim.json")).unwrap()
}

#[test]
fn a_failure_is_explained_with_its_input() {
    let folder = toy();
    let mut judge = Judge::start(&folder, "");
    let result = judge.test(FIRST, misreads_first);
    assert_eq!([&result["result"], &result["outcome"]], ["fail", "failed"]);
    let explanation = result["explanation"].as_str().unwrap();
    assert!(explanation.contains("worst"), "{explanation}");
    assert!(explanation.ends_with("input:\n    first"), "{explanation}");
    assert_eq!(judge.results(&[SECOND, THIRD], misreads_first), "pass pass");
    assert_eq!(judge.asked.len(), 3);
}

#[test]
fn a_rejection_must_be_earned_whichever_tests_are_run() {
    let folder = toy();
    for (read, outcome) in [(right as Read, "passed"), (rejects, "cantTell")] {
        for (options, before) in [
            ("", &[][..]),
            ("", &[FIRST, SECOND]),
            ("--case third.toy", &[]),
        ] {
            let mut judge = Judge::start(&folder, options);
            judge.results(before, read);
            let result = judge.test(THIRD, read);
            assert_eq!(result["outcome"], outcome, "{options} {before:?}");
            assert_eq!(result["result"] == "pass", outcome == "passed");
        }
    }
}

#[test]
fn an_engine_that_rejects_everything_is_probed_once() {
    let folder = toy();
    folder.write("invalid/toy/fourth.toy", "flawed too\n");
    let mut judge = Judge::start(&folder, "");
    let results = judge.results(&[THIRD, "toy/invalid/fourth.toy"], rejects);
    assert_eq!((&*results, judge.asked.len()), ("fail fail", 4));
}

#[test]
fn known_failures_are_strict_and_disputed_cases_are_not() {
    let folder = toy();
    let list = format!("[known-failures]\n'{FIRST}' = 'a bug'\n");
    folder.write("known.toml", &list);
    let mut judge = Judge::start(&folder, "--known-failures known.toml --skip second.toy");
    assert_eq!(
        judge.results(&[FIRST, SECOND], misreads_first),
        "excused skip"
    );
    let stale = judge.test(FIRST, right);
    assert_eq!([&stale["result"], &stale["outcome"]], ["fail", "passed"]);

    folder.append(
        "known.toml",
        &format!("[known-failure-kinds]\n'{FIRST}' = 'crashed'\n"),
    );
    let mut judge = Judge::start(&folder, "--known-failures known.toml");
    assert_eq!(judge.results(&[FIRST], misreads_first), "fail");

    folder.write(
        "suites/toy.csv",
        "case,kind,status\nfirst.toy,valid,disputed\n",
    );
    let mut judge = Judge::start(&folder, "");
    assert_eq!(judge.results(&[FIRST], misreads_first), "excused");
    assert_eq!(judge.results(&[FIRST], right), "pass");
}

#[test]
fn the_review_fails_where_check_would_although_no_test_does() {
    let folder = toy();
    let unsupported: Read = |_| json!({"status": "unsupported"});
    let shuns_first: Read = |input| match input.contains("first") {
        true => json!({"status": "unsupported"}),
        false => right(input),
    };
    for read in [unsupported, shuns_first] {
        for tests in [&[FIRST][..], &[FIRST, SECOND], &[FIRST, SECOND, THIRD]] {
            let mut judge = Judge::start(&folder, "");
            assert!(!judge.results(tests, read).contains("fail"));
            assert_eq!(judge.review(read), "fail", "{tests:?}");
        }
    }

    let mut judge = Judge::start(&folder, "");
    judge.results(&[FIRST], right);
    assert_eq!(judge.review(right), "pass");
    assert_eq!(judge.asked.len(), 1);

    folder.write(
        "known.toml",
        "[known-failures]\n'toy/in/gone.toy' = 'a bug'\n",
    );
    assert_eq!(
        Judge::start(&folder, "--known-failures known.toml").review(right),
        "fail"
    );
}

#[test]
fn a_whole_suite_may_be_unsupported_whichever_tests_are_run() {
    let folder = toy();
    folder.write("suites/other.toml", "model = 'text'\nextension = 'toy'\n");
    folder.write("in/other/a.toy", "foreign\n");
    folder.write("baseline/other/a.toy.cxtm", "foreign\n");
    let read: Read = |input| match input.contains("foreign") {
        true => json!({"status": "unsupported"}),
        false => right(input),
    };
    let mut judge = Judge::start(&folder, "");
    assert_eq!(judge.results(&["other/in/a.toy"], read), "skip");
    assert_eq!(judge.review(read), "pass");
    assert_eq!(judge.asked.len(), 2);
}

#[test]
fn a_whole_run_asks_as_check_does_and_its_record_verifies() {
    let folder = toy();
    for number in 0..9 {
        folder.valid(&format!("case-{number}"));
    }
    let mut judge = Judge::start(&folder, "--report json=claim.json --order 7");
    let tests = judge.tests.clone();
    assert_eq!(judge.results(&tests, right), ["pass"; 13].join(" "));
    assert_eq!(record(&folder).verdicts[0].verdict, Conformance::Conforms);
    folder
        .cxtm("verify claim.json --root . --engine engine.toml")
        .exits(0);

    folder.engine(&format!(
        r#"cat "$1" >>"$HERE/asked.txt"; {}"#,
        super::RIGHT
    ));
    folder.check_engine("--jobs 1 --order 7").exits(0);
    assert_eq!(judge.asked.concat(), folder.read("asked.txt"));
}

#[test]
fn a_record_holds_no_pass_from_another_order_and_loses_no_failure() {
    let folder = toy();
    let mut judge = Judge::start(&folder, "--report json=claim.json");
    let mut reversed = judge.tests[..3].to_vec();
    reversed.reverse();
    judge.results(&reversed, misreads_first);
    assert!(!folder.path("claim.json").exists());

    judge.asked.clear();
    assert_eq!(judge.results(&["reports"], right), "pass");
    judge.asked.sort();
    assert_eq!(judge.asked, ["flawed\n", "second\n"]);
    let outcomes = Vec::from_iter(record(&folder).cases.iter().map(|row| row.outcome));
    assert_eq!(
        outcomes,
        [Outcome::Failed, Outcome::Passed, Outcome::Passed]
    );
    folder.cxtm("verify claim.json --root .").exits(0);
}

#[test]
fn the_whole_run_fails_for_what_no_test_has_shown() {
    let folder = toy();
    let mut judge = Judge::start(&folder, "--report json=claim.json");
    assert_eq!(judge.results(&["reports"], misreads_first), "fail");
    assert_eq!(record(&folder).totals.failed, 1);
}

#[test]
fn known_failures_can_be_written() {
    let folder = toy();
    let mut judge = Judge::start(
        &folder,
        "--known-failures known.toml --write-known-failures",
    );
    assert_eq!(
        judge.results(&[FIRST, "reports"], misreads_first),
        "excused pass"
    );
    let mut judge = Judge::start(&folder, "--known-failures known.toml");
    assert_eq!(
        judge.results(&[FIRST, SECOND], misreads_first),
        "excused pass"
    );
}

#[test]
fn limits_and_repeats_are_those_of_check() {
    let folder = toy();
    let mut judge = Judge::start(&folder, "--max-failures 1 --repeat 3");
    assert_eq!(judge.results(&[SECOND], right), "pass");
    assert_eq!(judge.asked.len(), 3);
    assert_eq!(judge.results(&[FIRST, THIRD], misreads_first), "fail skip");
}

#[test]
fn an_engine_file_describes_the_engine_and_needs_no_command() {
    let folder = toy();
    folder.write("suites/toy.csv", "case,kind,tags\nfirst.toy,valid,big\n");
    folder.write(
        "mine.toml",
        "version = '2'\n[declined-tags]\nbig = 'too big'\n",
    );
    let mut judge = Judge::start(&folder, "--engine mine.toml --report json=claim.json");
    assert_eq!(judge.results(&[FIRST, "reports"], right), "skip pass");
    assert_eq!(record(&folder).engines[0].label(), "mine 2");
}

#[test]
fn an_answer_that_breaks_the_protocol_fails_only_its_case() {
    let folder = toy();
    let mut judge = Judge::start(&folder, "");
    for read in [
        (|_| json!({"status": "fine"})) as Read,
        |_| json!({"status": "accepted"}),
    ] {
        assert_eq!(judge.test(THIRD, read)["response"], "nonsense");
    }
    assert_eq!(judge.results(&[FIRST], right), "pass");
}

#[test]
fn mistakes_end_the_command_with_their_cause() {
    let folder = toy();
    let hello = "{\"protocol\": 1}\n";
    let test = |name| format!("{hello}{}\n", json!({"do": "test", "name": name}));
    for (options, input, cause) in [
        ("", "", "before the handshake"),
        ("", "{}\n", "is no handshake"),
        ("", "{\"protocol\": 2}\n", "speaks protocol 2"),
        ("", &format!("{hello}[]\n"), "is no order"),
        ("", &test("toy/in/none.toy"), "there is no test"),
        ("", &test(FIRST), "in the middle of a test"),
        ("--skip '*'", hello, "nothing would be tested"),
        ("--failed-in -", hello, "needs a file"),
        ("--report json=-", hello, "needs a file"),
        (
            "--report json=in/toy/first.toy",
            hello,
            "a file of the suites",
        ),
    ] {
        with_input(&folder, options, input).exits_saying(2, cause);
    }
}

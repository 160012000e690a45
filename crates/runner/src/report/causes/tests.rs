use super::*;
use crate::record::{Outcome, Response};

fn failed(response: Response, message: &str) -> Row {
    let (cause, said) = message.split_once(": ").unwrap_or((message, ""));
    Row {
        outcome: Outcome::Failed,
        response: Some(response),
        cause: cause.into(),
        said: said.into(),
        ..Row::default()
    }
}

fn found(rows: &[Row]) -> Vec<String> {
    let line = |cause: &Cause<'_>| format!("{} {}", cause.rows.len(), cause.title);
    causes(rows.iter()).iter().map(line).collect()
}

#[test]
fn messages_that_differ_in_names_and_numbers_are_one_cause() {
    let messages = [
        "rejected a valid input: a.ctm:1:2: unknown prefix foo",
        "rejected a valid input: b.ctm:30:4: unknown prefix bar",
        "rejected a valid input: c.ctm:3:4: unknown prefix 'x y'",
        "rejected a valid input: c.ctm:3:4: the file ends early",
        "crashed: x.Wrapper: x.WrapperException: java.lang.NullPointerException: \"a\" is null",
        "crashed: java.lang.NullPointerException: \"b.c()\" is null",
        "crashed: java.lang.IllegalStateException: \"b\" is null",
    ];
    assert_eq!(
        found(&messages.map(|message| failed(Response::Rejected, message))),
        [
            "3 rejected a valid input: … unknown prefix …",
            "2 crashed: NullPointerException: … is null",
            "1 rejected a valid input: … the file ends early",
            "1 crashed: IllegalStateException: … is null",
        ]
    );
}

#[test]
fn a_crash_is_told_by_its_exception_or_else_by_its_status() {
    let crash = |status, stderr: &str| Row {
        stderr: stderr.into(),
        exit_status: Some(status),
        cause: format!("crashed: it exited with status {status}").into(),
        ..failed(Response::Crashed, "")
    };
    let rows = [
        crash(1, "Traceback:\n  line 3\nKeyError: 'a'\n"),
        crash(1, "Traceback:\n  line 9\nKeyError: 'b'\n"),
        crash(1, ""),
    ];
    assert_eq!(
        found(&rows),
        ["2 crashed: KeyError", "1 crashed: it exited with status 1"]
    );
}

#[test]
fn the_example_is_the_smallest_case_that_counts_and_tags_describe_the_group() {
    let row = |input: &str, disputed, tags: &[&str]| Row {
        input: input.into(),
        disputed,
        tags: tags.iter().map(|&tag| tag.to_owned()).collect(),
        ..failed(Response::TimedOut, "timed out after 1 s")
    };
    let passed = Row {
        outcome: Outcome::Passed,
        ..row("", false, &["all"])
    };
    let rows = [
        row("long", false, &["all", "scope"]),
        row("", true, &["all", "scope"]),
        row("ab", false, &["all", "name"]),
        passed,
    ];
    let causes = causes(rows.iter());
    assert_eq!(causes[0].example().input.as_str(), "ab");
    assert_eq!(
        causes[0].remark().unwrap(),
        "1 known or disputed; mostly tagged scope"
    );
}

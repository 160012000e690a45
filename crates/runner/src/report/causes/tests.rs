use super::*;
use base::Digest;

fn failed(response: Response, message: &str) -> Row {
    Row {
        outcome: Outcome::Failed,
        response: Some(response),
        message: message.to_owned(),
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
        stderr: stderr.to_owned(),
        ..failed(
            Response::Crashed,
            &format!("crashed: it exited with status {status}"),
        )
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
fn a_wrong_output_is_told_by_its_kind_of_difference() {
    for (detail, title) in [
        (
            "topic #t lacks the name \"A\" in scope #s\ntopic #t has an extra name \"A\"",
            "a statement has the wrong scope",
        ),
        (
            "topic #t lacks the name \"A\"\ntopic #t has an extra name \"a\"",
            "a statement has the wrong value",
        ),
        (
            "topic #t lacks the occurrence \"A\" of type #o",
            "missing occurrence",
        ),
        (
            "topics #a and #b should have merged",
            "topics are not merged",
        ),
        ("/a/0: expected 1.5, found 1", "wrong number"),
        ("/a: missing; expected 1", "missing member"),
        ("wrong object in :s :p: expected 1, found 2", "wrong object"),
    ] {
        let mut row = failed(Response::Accepted, "");
        (row.detail, row.digests.output) = (detail.to_owned(), Some(Digest::of("")));
        assert_eq!(found(&[row]), [format!("1 {title}")]);
    }
}

#[test]
fn the_example_is_the_smallest_case_that_counts_and_tags_describe_the_group() {
    let row = |input: &str, disputed, tags: &[&str]| Row {
        input: input.to_owned(),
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
    assert_eq!(causes[0].example().input, "ab");
    assert_eq!(
        causes[0].remark().unwrap(),
        "1 excused; mostly tagged scope"
    );
}

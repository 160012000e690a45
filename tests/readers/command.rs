//! `cxtm canon`: its inputs, outputs and exit statuses.

use std::fs::File;
use std::process::Stdio;

use super::XTM_2;
use crate::support::Folder;

#[test]
fn standard_input_needs_a_syntax_and_takes_a_base() {
    let folder = Folder::new();
    folder.write("input", "t <http://example.org/maps/x> .");
    let piped = |arguments: &str| {
        let input = File::open(folder.path("input")).unwrap();
        folder.run(folder.command(&format!("canon {arguments}")).stdin(input))
    };
    piped("-").fails(2, "--syntax");
    piped("- --syntax astma").fails(69, "astma");
    piped("- --syntax ctm --base relative").fails(2, "--base");
    let output = piped("- --syntax CTM --base http://example.org/maps/m").output();
    assert!(output.contains("<locator>x</locator>") && output.contains("<locator>#t</locator>"));
}

#[test]
fn a_failure_leaves_the_old_output_whole() {
    let folder = Folder::new();
    folder
        .write("out", "old")
        .write("bad.ctm", "t")
        .write("good.ctm", "");
    folder.canon("bad.ctm -o out").fails(65, "error[syntax]");
    folder.canon("missing.ctm -o out").fails(2, "missing.ctm");
    assert_eq!(folder.read("out"), "old");
    folder
        .canon("good.ctm -o no/such/folder")
        .fails(2, "cannot write");
    assert_eq!(folder.canon("good.ctm -o out").output(), "");
    assert_eq!(folder.read("out"), "<topicMap>\n</topicMap>\n");
}

#[test]
fn dates_are_canonical_only_on_request() {
    let folder = Folder::new();
    folder.write("a.ctm", "t o: 2011-01-01T00:00:00+02:00 .");
    assert!(
        folder
            .canon("a.ctm")
            .output()
            .contains("2011-01-01T00:00:00+02:00")
    );
    assert!(
        folder
            .canon("a.ctm --canonical-dates")
            .output()
            .contains("2010-12-31T22:00:00Z")
    );
}

fn large_map() -> Folder {
    let topic = |i| {
        format!(
            "<topic id='t{i}'><instanceOf><topicRef href='#t{}'/></instanceOf></topic>",
            i % 7
        )
    };
    let folder = Folder::new();
    folder.write(
        "a.xtm",
        format!(
            "{XTM_2}{}</topicMap>",
            String::from_iter((0..15_000).map(topic))
        ),
    );
    folder
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let folder = large_map();
    // A strict reading cuts so large a map into pieces, and a lenient one reads it as a whole.
    let runs = [
        ("1", ""),
        ("5", ""),
        ("1", " --lenient"),
        ("2", " --lenient"),
    ];
    let outputs = runs.map(|(threads, option)| {
        let mut command = folder.command(&format!("canon a.xtm{option}"));
        folder
            .run(command.env("RAYON_NUM_THREADS", threads))
            .output()
    });
    assert!(outputs[0].len() > 1 << 20 && outputs.iter().all(|output| *output == outputs[0]));
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = large_map();
    let mut child = folder
        .command("canon a.xtm")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(2), Vec::new()));
}

//! Passes that the kit or the suite, and not the engine, would have earned.

use runner::assessment::{Limit, Qualification};
use runner::record::DUPLICATES_REMOVED;

use super::toy;
use crate::support::Folder;

#[test]
fn a_dump_that_needs_the_kit_s_work_is_untested() {
    let map = |names: &str| {
        format!(
            r#"{{"version": "1.0", "item_type": "topic", "subject_identifiers": ["urn:t"], "names": [{names}]}}"#
        )
    };
    let tree = Folder::new();
    tree.write("in/jtm/once.jtm", map(r#"{"value": "a"}"#));
    tree.write("in/jtm/twice.jtm", map(r#"{"value": "b"}, {"value": "b"}"#));
    tree.cxtm("bless --root .").exits(0);

    let copy = "--cmd 'cat {}' --emits jtm";
    let (suite, limit) = ("jtm".to_owned(), Limit::InputIsOutput("jtm".to_owned()));
    tree.check(copy)
        .has_outcomes("passed untested")
        .is_qualified_by(Qualification::DuplicatesRemoved(1))
        .is_qualified_by(Qualification::Limit { suite, limit })
        .says(DUPLICATES_REMOVED);
    let verify = || tree.cxtm(&format!("verify run.json --root . {copy}"));
    verify().exits_saying(0, "in the same syntax as the inputs of jtm");
    let claim = tree.read("run.json");
    for member in ["\"inputFormat\"", "\"duplicatesRemoved\""] {
        tree.write("run.json", claim.replace(member, "\"other\""));
        verify().exits(1);
    }
    tree.write("change.sed", r#"s/"b"/"c"/g"#)
        .check("--cmd 'sed -f change.sed' --emits jtm")
        .has_outcomes("passed failed");
}

#[test]
fn a_baseline_that_no_correct_engine_could_match_is_broken() {
    let value = |json: &str, flags: &str| {
        Folder::with(&[("a.json", json)])
            .cxtm(&format!("canon a.json {flags}"))
            .output()
    };
    let (map, list) = (
        "<topicMap>\n<topic number=\"1\">\n</topic>\n</topicMap>\n",
        value("[1, 2]", ""),
    );
    for (manifest, baseline, words) in [
        ("", map.replace('\n', "\r\n"), ".gitattributes"),
        ("", format!("\u{feff}{map}"), "byte order mark"),
        ("", map.trim_end().to_owned(), "one line feed"),
        ("", map.replace("<topic ", "  <topic "), "indented"),
        ("", "first\n".to_owned(), "not CXTM"),
        ("model = 'text'", "first\r\n".to_owned(), ".gitattributes"),
        (
            "model = 'value'",
            list.replace('\n', "\r\n"),
            ".gitattributes",
        ),
        (
            "model = 'value'",
            "[1, 2]".to_owned(),
            "not the canonical form",
        ),
        (
            "model = 'value'\ncompare.unordered = ['/']",
            list.clone(),
            "`[compare]`",
        ),
        (
            "model = 'value'\ncompare.part = '/0'",
            list.clone(),
            "`[compare]`",
        ),
        (
            "model = 'value'\ncompare.normalize = true",
            value("\"e\u{301}\"", ""),
            "`[compare]`",
        ),
    ] {
        let tree = toy();
        tree.write("suites/toy.toml", format!("extension = 'toy'\n{manifest}"));
        tree.write("in/toy/first.toy", &baseline)
            .write("baseline/toy/first.toy.cxtm", &baseline);
        tree.check_engine("--case first.toy")
            .has_outcomes("cantTell")
            .has_responses("-")
            .exits_saying(1, words);
        tree.cxtm("lint --root .").exits_saying(1, words);
    }
}

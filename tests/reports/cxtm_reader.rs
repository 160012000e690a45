//! CXTM as an input syntax.

use std::path::Path;

use cxtm::canon::{Identity, Locator};
use cxtm::syntax::{Parsed, ReadError, Reader, Reason, Syntax};
use walkdir::WalkDir;

const BASE: &str = "http://maps.invalid/a/b/map.cxtm";

fn read(cxtm: impl Into<Vec<u8>>, base: &str) -> Result<Parsed, ReadError> {
    Reader::new().read(cxtm, &Locator::for_document(base).unwrap(), Syntax::Cxtm)
}

fn rewritten(cxtm: &str, base: &str) -> String {
    let parsed = read(cxtm, base).unwrap();
    String::from_utf8(parsed.map.canonicalize(&parsed.base).to_bytes()).unwrap()
}

fn topic(locator: &str, content: &str) -> String {
    let identifiers =
        format!("<itemIdentifiers>\n<locator>{locator}</locator>\n</itemIdentifiers>\n");
    format!("<topicMap>\n<topic number=\"1\">\n{identifiers}{content}</topic>\n</topicMap>\n")
}

fn name(value: &str) -> String {
    topic(
        "#t",
        &format!(
            "<name number=\"1\">\n<value>{value}</value>\n<type topicref=\"1\"></type>\n</name>\n"
        ),
    )
}

#[test]
fn every_baseline_is_read_back_and_only_look_alikes_change() {
    let mut count = 0;
    for entry in WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("baseline")) {
        let path = entry.unwrap().into_path();
        let Some(baseline) = std::fs::read_to_string(&path)
            .ok()
            .filter(|text| text.starts_with("<topicMap"))
        else {
            continue;
        };
        let map = read(&*baseline, BASE)
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()))
            .map;
        // Distinct items can be written alike, such as the integers 1 and 01, and are then one.
        if map.duplicates_removed() == 0
            && map.topics().len() == baseline.matches("<topic number").count()
        {
            assert_eq!(rewritten(&baseline, BASE), baseline, "{}", path.display());
            count += 1;
        }
    }
    assert!(count > 100, "{count}");
}

#[test]
fn shortened_locators_are_restored_so_that_they_shorten_alike() {
    for base in [
        BASE,
        "file:///map.cxtm",
        "http://maps.invalid",
        "http://maps.invalid/a/?q#f",
        "urn:x:map",
    ] {
        for locator in [
            "",
            "#t",
            "?q",
            "other.xtm#t",
            "map.cxtm#t",
            "map.cxtm2",
            "/x",
            "../x",
            "a b%20c",
            "tag:x",
        ] {
            assert_eq!(
                rewritten(&topic(locator, ""), base),
                topic(locator, ""),
                "{base}"
            );
        }
    }
    for (locator, restored) in [
        ("#t", "http://maps.invalid/a/b/map.cxtm#t"),
        ("n.xtm#t", "http://maps.invalid/a/b/n.xtm#t"),
    ] {
        assert!(
            read(topic(locator, ""), BASE)
                .unwrap()
                .map
                .find(Identity::ItemIdentifier, restored)
                .is_some()
        );
    }
}

#[test]
fn characters_that_xml_forbids_are_read() {
    let cxtm = name("\0\u{1}\n &amp;&lt;&gt;&#xD;");
    assert_eq!(rewritten(&cxtm, BASE), cxtm);
}

#[test]
fn other_spellings_of_the_same_elements_are_read() {
    let respelled = name("&#65;&quot;")
        .replace("></type>", " />")
        .replace("\"1\"", " '7'")
        .replace(">\n", ">\r\n  <!-- a comment -->\t");
    assert_eq!(
        rewritten(
            &format!("\u{FEFF}<?xml version=\"1.0\"?>\n{respelled}"),
            BASE
        ),
        name("A\"")
    );
}

#[test]
fn mistakes_are_rejected_with_their_line() {
    let good = name("n");
    for (old, new, reason, line) in [
        ("topicref=\"1\"", "topicref=\"2\"", Reason::Reference, 6),
        ("topicref=\"1\"", "topicref=\"x\"", Reason::Syntax, 8),
        ("<value>n</value>\n", "", Reason::Syntax, 7),
        (">n<", ">&nbsp;<", Reason::Syntax, 7),
        ("<name ", "<name id=\"n\" ", Reason::Syntax, 6),
        ("</topicMap>\n", "</topicMap>\nmore", Reason::Syntax, 12),
        ("<locator>#t</locator>", "", Reason::Model, 2),
    ] {
        let error = read(good.replacen(old, new, 1), BASE).unwrap_err();
        let found = (
            error.reason(),
            error.diagnostic().position().map(|(line, _)| line),
        );
        assert_eq!(found, (Some(reason), Some(line)), "{error}");
    }
    for end in 0..good.len() - 1 {
        assert_eq!(
            read(&good[..end], BASE).unwrap_err().reason(),
            Some(Reason::Syntax)
        );
    }
}

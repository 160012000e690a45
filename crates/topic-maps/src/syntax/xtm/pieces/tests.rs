//! Reading in pieces gives what reading the whole does, or else gives up.

use std::fs;
use std::path::Path;

use base::fault::Position;
use canon::Locator;

use super::*;
use crate::generate::Generator;
use crate::syntax::Syntax;

/// Cuts `text` wherever it can be cut, and says whether it could be read so.
#[track_caller]
fn check(text: &str) -> bool {
    let document = Document {
        name: "map.xtm".to_owned(),
        locator: Locator::new("file:///map.xtm").unwrap(),
        text,
        start: Position::start_of(0),
        mode: Mode::Strict,
        departures: Default::default(),
    };
    let budget = Budget::new(Limits::default());
    budget.earn(text.len());
    let Some(joined) = read(&document, &budget, 1) else {
        return false;
    };
    let (resolver, texts, arena) = (Resolver::default(), Texts::default(), Arena::new());
    let mut load = Load::new(Mode::Strict, &resolver, &texts, &arena, &budget);
    let whole = load.read_decoded(&document, |load, it| super::super::read(load, it, &[]));
    assert!(whole.is_ok(), "{text}");

    let [joined, whole] = [joined, load.builder].map(|builder| match builder.finish() {
        Ok(map) => {
            let topics = Vec::from_iter(map.topics().map(|topic| topic.to_string()));
            let form = map.canonicalize(&document.locator).to_bytes();
            Ok((topics, String::from_utf8(form).unwrap()))
        }
        Err(error) => Err((error.origin(), error.to_string())),
    });
    assert_eq!(joined, whole, "{text}");
    true
}

fn map(content: &str) -> String {
    format!("<topicMap xmlns='{NAMESPACE_2}' version='2.1' reifier='#r'>{content}</topicMap>\n")
}

#[test]
fn the_cases_of_the_suites_are_read_alike() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut cut = 0;
    for folder in ["in/xtm2", "in/xtm21", "invalid/xtm2", "invalid/xtm21"] {
        for entry in fs::read_dir(root.join(folder)).unwrap() {
            if let Ok(text) = fs::read_to_string(entry.unwrap().path()) {
                cut += usize::from(check(&text));
            }
        }
    }
    assert!(cut > 100, "{cut}");
}

#[test]
fn generated_maps_are_read_alike() {
    let is_xtm_2 = |it: &Generator<'_>| matches!(it.syntax(), Syntax::Xtm2 | Syntax::Xtm21);
    let mut cut = 0;
    for generator in Generator::all("pieces").filter(is_xtm_2) {
        let samples = (1..=20).filter_map(|it| String::from_utf8(generator.sample(it)).ok());
        cut += samples.filter(|text| check(text)).count();
    }
    assert!(cut > 10, "{cut}");
}

#[test]
fn there_may_be_several_batches_of_pieces() {
    let topic = |i| {
        format!(
            "<topic id='t{}'><name><value>{i}</value></name></topic>",
            i % 9
        )
    };
    assert!(check(&map(&String::from_iter((0..3 * BATCH).map(topic)))));
}

#[test]
fn what_a_piece_cannot_know_ends_the_attempt() {
    let first = "<topic id='a'><subjectIdentifier href='#s'/></topic>";
    let typed =
        |href| format!("<topic id='b'><instanceOf><topicRef href='{href}'/></instanceOf></topic>");
    assert!(check(&map(&[first, &typed("#a")].concat())));
    for rest in [
        &typed("#s"),
        "<!-- <topic id='b'/> -->",
        "<?aside <topic id='b'/> ?>",
        "<topic id='b'><name><value><![CDATA[<topic id='c'/>]]></value></name></topic>",
        "<topic id='b'><topic id='c'/></topic>",
        "<topic id='b'/><itemIdentity href='#late'/>",
        "<topic id='b'/></topicMap><topic id='c'/><topicMap>",
        "<topic id='b'/><!-- \u{1} -->",
    ] {
        assert!(!check(&map(&[first, rest].concat())), "{rest}");
    }
    for text in [
        map(&["<mergeMap href='other.xtm'/>", first].concat()),
        format!("<!-- \u{1} -->{}", map(first)),
        format!("{}<!-- \u{1} -->", map(first)),
        format!("{}text", map(first)),
    ] {
        assert!(!check(&text), "{text}");
    }
}

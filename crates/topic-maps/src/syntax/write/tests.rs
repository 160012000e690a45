//! The law of the writers: what is written can always be read, and it gives the same canonical form
//! exactly when no loss was reported.

use std::collections::BTreeSet;
use std::path::Path;

use canon::{Builder, Identity, ItemId, Locator, TopicId, TopicMap, psi, xsd};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use rayon::prelude::*;

use super::{dump, write};
use crate::generate::Generator;
use crate::syntax::{Reader, Syntax};

const BASE: &str = "file:///maps/opera/m.ctm";

fn locator(text: &str) -> Locator<'_> {
    Locator::new(text).unwrap()
}

/// Writes `map` in `syntax`, reads it at `address`, and says whether it came back the same.
fn round_trip(map: &TopicMap, base: &Locator<'_>, syntax: Syntax, address: &Locator<'_>) -> bool {
    let mut bytes = Vec::new();
    let losses = write(map, base, syntax, &mut bytes).unwrap();
    let text = String::from_utf8(bytes).unwrap();
    let back = (Reader::new().read(text.as_str(), address, syntax))
        .unwrap_or_else(|error| panic!("{base} as {}: {error}\n{text}", syntax.id()));
    let is_same = back.map.canonicalize(address).to_bytes() == map.canonicalize(base).to_bytes();
    assert_eq!(
        is_same,
        losses.is_empty(),
        "{base} as {}: {losses:?}\n{text}",
        syntax.id()
    );
    is_same
}

fn targets() -> impl Iterator<Item = Syntax> {
    Syntax::all().filter(|&syntax| syntax != Syntax::Cxtm)
}

#[test]
fn every_valid_case_round_trips() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../in");
    for source in targets() {
        let files = std::fs::read_dir(cases.join(source.id())).unwrap();
        let paths = files.map(|entry| entry.unwrap().path());
        let paths: Vec<_> = paths
            .filter(|path| path.extension() == Some(source.extension().as_ref()))
            .collect();
        assert!(!paths.is_empty());
        paths.par_iter().for_each(|path| {
            let parsed = Reader::new().read_file(path, source).unwrap();
            for target in targets() {
                round_trip(&parsed.map, &parsed.base, target, &parsed.base);
            }
        });
    }
}

#[test]
fn generated_maps_round_trip_wherever_the_output_is_saved() {
    let (base, elsewhere) = (locator(BASE), locator("file:///some%23/other/place/copy"));
    Generator::all("round trip")
        .collect::<Vec<_>>()
        .par_iter()
        .for_each(|generator| {
            for number in 1..=20 {
                let source = generator.syntax();
                let parsed = Reader::new()
                    .read(generator.sample(number), &base, source)
                    .unwrap();
                for target in targets() {
                    let is_same = round_trip(&parsed.map, &base, target, &elsewhere);
                    let holds_all = matches!(target, Syntax::Jtm | Syntax::Jtm11 | Syntax::Xtm21);
                    // Only merging reifiers can give a TM/XML topic two ids and nothing else.
                    let is_own = target == source && source != Syntax::TmXml;
                    assert!(
                        is_same || !holds_all && !is_own,
                        "{source:?} {number} as {target:?}"
                    );
                }
            }
        });
}

#[test]
fn a_dump_keeps_its_locators_as_they_are() {
    let base = locator(BASE);
    let map = Reader::new()
        .read(
            "<a%20b> = <http://example.org/100%2541> .",
            &base,
            Syntax::Ctm,
        )
        .unwrap()
        .map;
    for syntax in [Syntax::Jtm, Syntax::Xtm21] {
        let mut bytes = Vec::new();
        assert!(dump(&map, &base, syntax, &mut bytes).unwrap().is_empty());
        assert!(String::from_utf8_lossy(&bytes).contains("file:///maps/opera/a b"));
        let back = Reader::new().read_dump(bytes, &base, syntax).unwrap().map;
        assert!(back.canonicalize(&base).to_bytes() == map.canonicalize(&base).to_bytes());
    }
}

#[test]
fn ltm_reification_does_not_merge_two_reifiers() {
    let (base, source) = (
        locator(BASE),
        r#"~ <#--reified--a> t - "n" ~ a . <#--reified--id3> ."#,
    );
    let map = Reader::new().read(source, &base, Syntax::Ctm).unwrap().map;
    assert!(!round_trip(&map, &base, Syntax::Ltm, &base));
}

/// The shapes that would make a careless writer repeat something once for each of something else.
#[test]
fn output_grows_in_step_with_the_map() {
    let size = |count: usize, syntax| {
        let mut builder = Builder::new();
        let id =
            |kind: &str, number: usize| locator(BASE).with_fragment(&format!("{kind}{number:06}"));
        let hub = builder
            .topic(Identity::SubjectIdentifier, &locator("urn:x:hub"))
            .unwrap();
        let association = builder.association(hub, &[]).unwrap();
        let name = builder.name(hub, None, "hub", &[]).unwrap();
        for number in 0..count {
            let topic = builder
                .topic(Identity::ItemIdentifier, &id("t", number))
                .unwrap();
            builder
                .add_identity(hub, Identity::ItemIdentifier, &id("h", number))
                .unwrap();
            builder.type_instance(topic, hub).unwrap();
            builder.role(association, topic, hub).unwrap();
            builder
                .add_item_identifier(association, &id("a", number))
                .unwrap();
            builder.variant(name, "v", &xsd::STRING, &[topic]).unwrap();
            builder.add_item_identifier(name, &id("n", number)).unwrap();
        }
        let mut bytes = Vec::new();
        write(
            &builder.finish().unwrap(),
            &locator(BASE),
            syntax,
            &mut bytes,
        )
        .unwrap();
        bytes.len()
    };
    for syntax in targets() {
        assert!(size(1000, syntax) <= 10 * size(100, syntax), "{syntax:?}");
    }
}

/// Locators that are hard for one syntax or another.
const LOCATORS: &[&str] = &[
    "#a",
    "#b",
    "#id1",
    "#id2",
    "#reified1",
    "#é",
    "#def",
    "#a.",
    "#1",
    "#a b",
    "#",
    "#$__1",
    "#--reified--a",
    "",
    "?q",
    "m.ctm.sub#a",
    "other#a",
    "../up",
    "./a:b",
    "[x]",
    "/",
    "urn:x:a",
    "urn:x:b",
    "urn:x:1",
    "http://example.org",
    "http://example.org/a/",
    "http://example.org/a b%41\"<\u{0}",
    "http://example.org/a b/c",
    "http://example.org/..x",
    "http://example.org/o#a",
    "http://example.org/o#--reified--a",
    "http://example.org/o#x(y)#z",
    "http://www.w3.org/2000/xmlns/a",
    "http://www.w3.org/XML/1998/namespace",
    "http://psi.ontopia.net/xml/tm-xml/topic",
    "http://psi.ontopia.net/xml/tm-xml/value",
    "http://psi.ontopia.net/xml/tm-xml/other",
    "http://psi.topicmaps.org/iso13250/model/type",
    "http://psi.topicmaps.org/iso13250/model/instance",
    "http://psi.topicmaps.org/iso13250/model/type-instance",
    "http://psi.topicmaps.org/iso13250/model/topic-name",
    "http://www.topicmaps.org/xtm/1.0/core.xtm#class",
];
const TEXTS: &[&str] = &[
    "",
    " a ",
    "\r\n\t",
    "\"\"\"",
    "\\",
    "\\u0041",
    "\\\u{1}a",
    "]",
    "a]]>",
    "\u{0}",
    "\u{85}\u{FFFF}",
    "1",
    "-0",
    "+01",
    "1.50",
    "-0.0",
    "0.5",
    "*",
    "2020-02-29",
    "2021-02-29",
    "<a></a>",
    "<a/>",
    "a &amp; b",
    "<xtm:a xmlns:xtm=\"urn:x\"><b></b></xtm:a>",
];
const DATATYPES: &[&str] = &[
    "string", "string", "string", "anyURI", "anyType", "integer", "decimal", "date", "a b%",
];

type Reference = (Identity, &'static str);

#[derive(Clone, Debug)]
struct Step {
    kind: u8,
    topics: [Reference; 4],
    text: &'static str,
    datatype: &'static str,
    item_identifier: Option<&'static str>,
    reifier: Option<Reference>,
}

fn step() -> impl Strategy<Value = Step> {
    let kinds = &[
        Identity::SubjectIdentifier,
        Identity::SubjectLocator,
        Identity::ItemIdentifier,
    ][..];
    // Mostly ids, or nearly every map would lose something in nearly every syntax.
    let topic = move || {
        prop_oneof![
            3 => (Just(Identity::ItemIdentifier), select(&["#a", "#b", "#c"][..])),
            1 => (select(kinds), select(LOCATORS)),
        ]
    };
    let topics = [topic(), topic(), topic(), topic()];
    let meta = (
        prop::option::weighted(0.2, select(LOCATORS)),
        prop::option::weighted(0.2, topic()),
    );
    (0..8_u8, topics, select(TEXTS), select(DATATYPES), meta).prop_map(
        |(kind, topics, text, datatype, meta)| Step {
            kind,
            topics,
            text,
            datatype,
            item_identifier: meta.0,
            reifier: meta.1,
        },
    )
}

fn apply(builder: &mut Builder, step: &Step) -> Result<(), canon::Error> {
    let base = locator(BASE);
    let topic = |builder: &mut Builder, (kind, iri): Reference| {
        builder.topic(kind, &base.resolve_decoded(iri))
    };
    let [a, b, c, d]: [TopicId; 4] = step.topics.map(|it| topic(builder, it).unwrap());
    let datatype = xsd::STRING.with_fragment(step.datatype);
    let iri = base.resolve_decoded(step.topics[3].1);
    let value = if datatype == xsd::ANY_URI {
        iri.as_str()
    } else {
        step.text
    };
    let item: ItemId = match step.kind {
        0 => return builder.add_identity(a, step.topics[3].0, &iri),
        1 => builder.map(),
        2 => builder
            .name(a, Some(b).filter(|&b| b == c), step.text, &[d])?
            .into(),
        3 => {
            let name = builder.name(a, None, "n", &[b])?;
            builder.variant(name, value, &datatype, &[c, d])?
        }
        4 => builder.occurrence(a, b, value, &datatype, &[c])?,
        5 => builder.type_instance(a, b)?.into(),
        6 => {
            let supertype = builder.topic(Identity::SubjectIdentifier, &psi::SUPERTYPE)?;
            builder
                .supertype_subtype(if c == d { supertype } else { a }, b)?
                .into()
        }
        _ => {
            let association = builder.association(a, &[])?;
            builder.role(association, b, c)?;
            builder.role(association, b, d)?
        }
    };
    if let Some(iri) = step.item_identifier {
        builder.add_item_identifier(item, &base.resolve_decoded(iri))?;
    }
    let reifier = step.reifier.map(|it| topic(builder, it)).transpose()?;
    reifier.map_or(Ok(()), |reifier| builder.reify(item, reifier))
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_global_rejects: 100_000, ..Config::default() })]

    #[test]
    fn awkward_maps_round_trip_or_report_a_loss(steps in prop::collection::vec(step(), 1..5)) {
        let mut builder = Builder::new();
        steps.iter().for_each(|step| apply(&mut builder, step).unwrap());
        let map = builder.finish();
        prop_assume!(map.is_ok());
        let (map, base) = (map.unwrap(), locator(BASE));
        let whole: BTreeSet<_> = targets().filter(|&it| round_trip(&map, &base, it, &base)).map(Syntax::id).collect();
        prop_assert!(whole.contains("jtm") && whole.contains("jtm11"));
    }
}

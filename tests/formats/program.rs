//! A user's program, which does what the docs show and no more. If a change to the library breaks
//! it, the changelog must say what users have to do.

use std::error::Error;

use cxtm::canon::value::{self, Unordered};
use cxtm::canon::{Builder, Identity, Locator};
use cxtm::harness::{Check, Engine, Failure, Input, Response};
use cxtm::syntax::{self, Reader, Syntax};
use cxtm::tmcl::{self, Rule, Verdict};

type Test = Result<(), Box<dyn Error>>;

struct MyEngine;

impl Engine for MyEngine {
    fn name(&self) -> &str {
        "my-engine"
    }

    fn read(&self, input: &Input<'_>) -> Result<Response, Failure> {
        match Reader::new().read_file(input.path(), Syntax::Jtm11) {
            Ok(parsed) => {
                let cxtm = parsed.map.canonicalize(&parsed.base).to_bytes();
                Ok(Response::accepted(cxtm))
            }
            Err(error) if error.reason().is_some() => Ok(Response::rejected(error)),
            Err(error) => Err(error.into()),
        }
    }
}

/// Follows `docs/guides/test-runners.md` and `docs/topic-maps/suites.md`.
#[test]
fn an_engine_is_checked() -> Result<(), cxtm::harness::Error> {
    Check::new().suite("jtm11").run(&MyEngine)?.assert_passed();

    let summary = Check::new().edition(1).suite("ltm").run(&MyEngine)?;
    let (id, _) = summary.outcomes().next().unwrap();
    assert!(!summary.passed() && summary.message(id).is_some());
    Ok(())
}

/// Follows `canon/README.md`.
#[test]
fn a_parser_of_ones_own_builds_a_map() -> Test {
    let base = Locator::for_document("file:///maps/opera.toy")?;
    let build = || -> Result<Builder, Box<dyn Error>> {
        let mut map = Builder::new();
        let opera = map.topic(Identity::ItemIdentifier, &base.with_fragment("opera"))?;
        for id in ["a", "b"] {
            let topic = map.new_topic()?;
            map.add_identity(topic, Identity::ItemIdentifier, &base.with_fragment(id))?;
            map.add_identity(
                topic,
                Identity::SubjectIdentifier,
                &base.resolve("urn:tosca")?,
            )?;
            map.name(topic, None, "Tosca", &[])?;
            map.type_instance(opera, topic)?;
        }
        Ok(map)
    };
    let mut cxtm = Vec::new();
    build()?.finish()?.canonicalize(&base).write_to(&mut cxtm)?;
    assert_eq!(String::from_utf8(cxtm)?.matches(">Tosca<").count(), 1);
    assert!(build()?.finish_without_merging().is_err());
    Ok(())
}

/// Follows `docs/topic-maps/reading.md`, `docs/topic-maps/convert.md` and `docs/topic-maps/diff.md`.
#[test]
fn a_map_is_read_converted_and_compared() -> Test {
    let base = Locator::for_document("http://example.org/opera.ctm")?;
    let reader = Reader::new().with_documents([(base.resolve("works.ctm")?, "tosca acts: 3 .")]);
    let map = reader.read("%include <works.ctm>", &base, Syntax::Ctm)?.map;
    assert_eq!(map.topics().len(), 2);

    let mut ltm = Vec::new();
    let losses = syntax::write(&map, &base, Syntax::Ltm, &mut ltm)?;
    assert!(!losses.is_empty());

    let converted = Reader::new().read(ltm, &base, Syntax::Ltm)?.map;
    let [before, after] = [map, converted].map(|map| map.canonicalize(&base).to_bytes());
    assert!(syntax::diff(&before, &before).is_none());
    let difference = syntax::diff(&before, &after).unwrap();
    assert!(difference.to_string().contains("tosca"));
    Ok(())
}

/// Follows `docs/topic-maps/tmcl.md`.
#[test]
fn a_map_is_validated() -> Test {
    let document = "
        %include http://www.isotopicmaps.org/tmcl/templates.ctm
        %prefix tmcl http://psi.topicmaps.org/tmcl/
        isbn isa tmcl:occurrence-type .
        book isa tmcl:topic-type; has-occurrence(isbn, 1, 1) .
        emma isa book .";
    let base = Locator::new("http://example.org/books.ctm")?;
    let parsed = Reader::new().read(document, &base, Syntax::Ctm)?;
    let validation = tmcl::validate(&parsed.map, &parsed.base)?;
    assert_eq!(validation.verdict(), Verdict::Invalid);
    let violation = &validation.findings()[0];
    assert_eq!(violation.rule(), Rule::TopicOccurrence);
    assert_eq!(violation.topic_label().as_deref(), Some("emma"));
    Ok(())
}

/// Follows `docs/reference/comparisons.md`.
#[test]
fn data_of_any_type_has_a_canonical_form() -> Test {
    let bag = value::canonicalize(&Unordered([1.0, 2.0]))?;
    assert_eq!(bag, value::canonicalize(&Unordered([2, 1]))?);
    assert_ne!(bag, value::canonicalize(&[1, 2])?);
    assert!(value::canonicalize(&f64::NAN).is_err());
    Ok(())
}

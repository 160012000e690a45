//! TMCL validation: the library function, the template library, the suite and the command.

mod command;
pub mod large;
mod schemas;
mod suite;
mod templates;

use cxtm::canon::Locator;
use cxtm::syntax::{Parsed, Reader, Syntax};
use cxtm::tmcl::{self, Validation, Verdict};

pub const HEAD: &str = "%include http://www.isotopicmaps.org/tmcl/templates.ctm
%prefix tmcl http://psi.topicmaps.org/tmcl/
%prefix tm http://psi.topicmaps.org/iso13250/model/
%prefix xsd http://www.w3.org/2001/XMLSchema#
";

fn read(body: &str) -> Parsed {
    let base = Locator::new("http://example.org/map.ctm").unwrap();
    let parsed = Reader::new().read(format!("{HEAD}{body}"), &base, Syntax::Ctm);
    parsed.unwrap_or_else(|error| panic!("{error}"))
}

fn validate(parsed: &Parsed) -> Validation<'_> {
    tmcl::validate(&parsed.map, &parsed.base).unwrap()
}

#[test]
fn topics_are_named_by_the_identifiers_that_their_author_wrote() {
    let parsed = read(
        "t isa tmcl:topic-type; is-abstract() .
        a isa t; <urn:x:a> . <urn:x:b> isa t . = <urn:x:c> isa t . ^ <other.ctm#d> isa t . ?e isa t .",
    );
    let validation = validate(&parsed);
    let labels: Vec<_> = validation
        .findings()
        .iter()
        .filter_map(tmcl::Finding::topic_label)
        .collect();
    assert_eq!(
        labels,
        [
            "a",
            "<urn:x:b>",
            "=<urn:x:c>",
            "^<other.ctm#d>",
            "^<#$__2.e>"
        ]
    );
}

#[test]
fn a_misspelt_term_of_the_vocabulary_is_not_declared() {
    let parsed = read("c isa tmcl:topic-names-constraint .");
    assert_eq!(
        validate(&parsed).findings()[0].topic_label().unwrap(),
        "tmcl:topic-names-constraint"
    );
}

#[test]
fn constraints_that_cannot_take_effect_are_warned_about() {
    for (body, warning) in [
        (
            r#"t isa tmcl:topic-type; matches-regexp("a") ."#,
            "t is not declared a tmcl:name-type or",
        ),
        (
            "tmcl:constrained-role(tmcl:constraint : c, tmcl:constrained : r)",
            "c is tied to parameters",
        ),
        (
            "tmcl:constrained-role(tmcl:constrained : r)",
            "does not have the two roles",
        ),
    ] {
        let parsed = read(body);
        let validation = validate(&parsed);
        assert_eq!(validation.verdict(), Verdict::Valid);
        assert!(
            matches!(validation.warnings(), [only] if only.contains(warning)),
            "{validation:?}"
        );
    }
}

#[test]
fn what_cannot_be_checked_gets_no_verdict() {
    for (body, cause) in [
        (
            "c isa tmcl:denial-constraint .",
            "c is a user-defined constraint",
        ),
        (r#"o matches-regexp("\\p{IsKlingon}") ."#, "`Klingon`"),
    ] {
        let parsed = read(body);
        let error = tmcl::validate(&parsed.map, &parsed.base).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

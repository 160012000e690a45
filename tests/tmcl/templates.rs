//! Each template of the library makes the constraint that its name and arguments say.

use cxtm::tmcl::{Finding, Rule, Verdict};

use super::{read, validate};

/// A valid map with one of everything.
const MAP: &str = r#"
    t isa tmcl:topic-type; has-name(n, 0, *); has-variant(n, h, 0, *); has-occurrence(o, 0, *);
        plays-role(r, a, 0, *); plays-role(s, a, 0, *) .
    u isa tmcl:topic-type .
    n isa tmcl:name-type .
    o isa tmcl:occurrence-type .
    a binary-association(r, s) .
    x isa t; - n: "name" ("variant" @h); o: "value" ~ z .
    y isa t; o: "value" .
    z isa u .
    a(r : x, s : y)
"#;

#[test]
fn a_broken_constraint_is_shown_as_the_call_that_made_it() {
    assert_eq!(validate(&read(MAP)).verdict(), Verdict::Valid);
    for (call, rule) in [
        ("t is-abstract()", Rule::Abstract),
        (
            r#"t has-subject-identifier(1, 2, "p")"#,
            Rule::SubjectIdentifier,
        ),
        (r#"t has-subject-locator(1, 2, "p")"#, Rule::SubjectLocator),
        (r#"r has-item-identifier(1, 2, "p")"#, Rule::ItemIdentifier),
        ("t has-name(n, 2, 3)", Rule::TopicName),
        ("t has-variant(n, h, 2, *)", Rule::VariantName),
        ("t has-occurrence(o, 2, 3)", Rule::TopicOccurrence),
        ("t plays-role(r, a, 2, 3)", Rule::TopicRole),
        ("n has-scope(u, 1, 2)", Rule::Scope),
        ("t requires-scope(o, h, 1, 2)", Rule::ScopeRequired),
        ("n must-have-reifier(u)", Rule::Reifier),
        ("o may-have-reifier(t)", Rule::Reifier),
        ("o cannot-have-reifier()", Rule::Reifier),
        ("t must-reify(o)", Rule::TopicReifies),
        ("u may-reify(n)", Rule::TopicReifies),
        ("u cannot-reify()", Rule::TopicReifies),
        ("a has-role(r, 2, 3)", Rule::AssociationRole),
        ("o has-datatype(xsd:date)", Rule::OccurrenceDatatype),
        ("o has-unique-value()", Rule::UniqueValue),
        (r#"n matches-regexp("p")"#, Rule::RegularExpression),
    ] {
        let parsed = read(&format!("{MAP} {call} ."));
        let validation = validate(&parsed);
        assert_eq!(validation.verdict(), Verdict::Invalid, "{call}");
        for finding in validation.findings() {
            assert_eq!(
                (finding.constraint_label().as_deref(), finding.rule()),
                (Some(call), rule)
            );
        }
    }
}

#[test]
fn the_other_templates_allow_and_forbid() {
    let symmetric = "b symmetric-association(r) . t plays-role(r, b, 0, *) .";
    for (addition, expected) in [
        ("y isa u .", &[Rule::Overlap][..]),
        ("y isa u . t overlaps(u) .", &[]),
        ("a role-combination(r, t, s, t) .", &[]),
        ("a role-combination(r, t, s, u) .", &[Rule::RoleCombination]),
        (
            "u plays-role(s, a, 0, *) . a(r : x, s : z) a role-combination(r, t, s, t); role-combination(r, t, s, u) .",
            &[],
        ),
        ("a(r : x)", &[Rule::AssociationRole]),
        (&format!("{symmetric} b(r : x, r : y)"), &[]),
        (&format!("{symmetric} b(r : x)"), &[Rule::AssociationRole]),
        ("t belongs-to(schema) . schema isa tmcl:schema .", &[]),
    ] {
        let parsed = read(&format!("{MAP} {addition}"));
        let rules: Vec<_> = validate(&parsed)
            .findings()
            .iter()
            .map(Finding::rule)
            .collect();
        assert_eq!(rules, expected, "{addition}");
    }
}

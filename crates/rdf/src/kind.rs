//! The kinds of difference between two datasets, or two results of a query.

use model::{Difference, DifferenceKind, Spelling};
use oxrdf::{Literal, Term};
use percent_encoding::percent_decode_str;

use super::numbers;

/// The most telling kind comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// One is a dataset, solutions or a boolean, and the other is another of these.
    Content,
    Answer,
    MissingVariable,
    ExtraVariable,
    Order,
    /// Rows would be the same if their IRIs started otherwise.
    Base,
    /// Rows would be the same if there were other blank nodes in them.
    BlankNodes,
    /// Quads in named graphs are missing, and no such graph is there at all.
    NamedGraphs,
    /// Two rows differ in one term, in a way that can be named.
    Term(Change),
    /// Two rows differ in just this part.
    Wrong(Part),
    /// There is no row at all.
    Empty,
    /// Every row that the other side has is there, but not as often.
    MissingRepeat,
    ExtraRepeat,
    Missing,
    Extra,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    BlankNode,
    PercentEncoding,
    Spelling(Spelling),
    /// The value and the datatype of a number are the same, but not its lexical form.
    NumberSpelling,
    /// The value of a number is the same, but not its datatype.
    NumberDatatype,
    Datatype,
    Language,
    Direction,
    LexicalForm,
    Unbound,
}

/// A part of a quad or of a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Object,
    Subject,
    Predicate,
    Graph,
    Binding,
}

impl Kind {
    /// The kind of difference between two rows that have different terms as this part.
    pub(super) fn between(part: Part, expected: Option<&Term>, found: Option<&Term>) -> Self {
        let change = match (expected, found) {
            (Some(Term::Literal(expected)), Some(Term::Literal(found))) => {
                Change::between_literals(expected, found)
            }
            (Some(Term::NamedNode(expected)), Some(Term::NamedNode(found))) => {
                Change::between_iris(expected.as_str(), found.as_str())
            }
            (Some(Term::BlankNode(_)), Some(Term::BlankNode(_))) => Some(Change::BlankNode),
            (Some(_), None) if part == Part::Binding => Some(Change::Unbound),
            _ => None,
        };
        change.map_or(Self::Wrong(part), Self::Term)
    }
}

impl Change {
    fn between_iris(expected: &str, found: &str) -> Option<Self> {
        match percent_decode_str(expected).eq(percent_decode_str(found)) {
            true => Some(Self::PercentEncoding),
            false => Spelling::between(expected, found).map(Self::Spelling),
        }
    }

    fn between_literals(expected: &Literal, found: &Literal) -> Option<Self> {
        let same_datatype = expected.datatype() == found.datatype();
        if numbers::are_equal(&expected.clone().into(), &found.clone().into()) {
            Some(match same_datatype {
                true => Self::NumberSpelling,
                false => Self::NumberDatatype,
            })
        } else if expected.value() != found.value() {
            let spelling = Spelling::between(expected.value(), found.value());
            same_datatype.then(|| spelling.map_or(Self::LexicalForm, Self::Spelling))
        } else if expected.language() != found.language() {
            Some(Self::Language)
        } else if expected.direction() != found.direction() {
            Some(Self::Direction)
        } else {
            Some(Self::Datatype)
        }
    }
}

impl DifferenceKind for Kind {
    fn title(&self) -> String {
        let title = match self {
            Self::Content => "another kind of result",
            Self::Answer => "wrong boolean",
            Self::MissingVariable => "the head lacks a variable",
            Self::ExtraVariable => "the head has an extra variable",
            Self::Order => "the same rows in another order",
            Self::Base => "IRIs have another base",
            Self::BlankNodes | Self::Term(Change::BlankNode) => {
                "blank nodes are shared differently"
            }
            Self::NamedGraphs => "missing named graphs",
            Self::Term(Change::PercentEncoding) => "an IRI has another percent-encoding",
            Self::Term(Change::Spelling(spelling)) => spelling.title(),
            Self::Term(Change::NumberSpelling) => "a number has another lexical form",
            Self::Term(Change::NumberDatatype | Change::Datatype) => {
                "a literal has the wrong datatype"
            }
            Self::Term(Change::Language) => "a literal has the wrong language",
            Self::Term(Change::Direction) => "a literal has the wrong direction",
            Self::Term(Change::LexicalForm) => "a literal has the wrong value",
            Self::Term(Change::Unbound) => "a variable is not bound",
            Self::Wrong(Part::Subject) => "wrong subject",
            Self::Wrong(Part::Predicate) => "wrong predicate",
            Self::Wrong(Part::Object) => "wrong object",
            Self::Wrong(Part::Graph) => "wrong graph",
            Self::Wrong(Part::Binding) => "wrong binding",
            Self::Empty => "the result is empty",
            Self::MissingRepeat => "a repeated row is dropped",
            Self::ExtraRepeat => "a row is repeated",
            Self::Missing => "missing rows",
            Self::Extra => "extra rows",
        };
        title.to_owned()
    }

    fn sentence(&self, difference: &Difference) -> String {
        let (place, expected, found) = (&difference.place, &difference.expected, &difference.found);
        let contrast = format!("expected {expected}, found {found}");
        match self {
            Self::Base | Self::BlankNodes | Self::NamedGraphs | Self::Empty => self.title(),
            Self::Content | Self::Answer => contrast,
            Self::MissingVariable => format!("missing from the head: {expected}"),
            Self::ExtraVariable => format!("unexpected in the head: {found}"),
            Self::Order => format!("wrong order: from position {place}, {contrast}"),
            Self::Term(Change::NumberSpelling | Change::NumberDatatype) => {
                format!("wrong {place}: {contrast} (the same number, but another term)")
            }
            Self::Term(_) | Self::Wrong(_) => format!("wrong {place}: {contrast}"),
            Self::Missing | Self::MissingRepeat => format!("missing: {expected}"),
            Self::Extra | Self::ExtraRepeat => format!("unexpected: {found}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use model::Model;

    use crate::{Document, Options, Rdf, Syntax};

    #[track_caller]
    fn check(syntax: Syntax, expected: &str, found: &str, cause: &str) {
        let [expected, found] = [expected, found].map(|text| {
            let document = Document::new("test", text, syntax, Some("http://example.org/a/doc"));
            document
                .canonicalize(&Options::default())
                .unwrap()
                .to_bytes()
        });
        assert_eq!(Rdf.explain(&expected, &found, &[]).unwrap().cause(), cause);
    }

    #[test]
    fn another_base_is_one_cause_however_many_terms_it_changes() {
        for graph in [
            "<s> <p> <o> .",
            "<> <#p> [ <q> '1'^^<t> ] .",
            "<a:s> <a:p> <o> .",
        ] {
            let moved = format!("BASE <file:///tmp/input.ttl> {graph}");
            check(Syntax::Turtle, graph, &moved, "IRIs have another base");
        }
    }

    #[test]
    fn a_changed_term_is_titled_by_what_changed() {
        for (expected, found, cause) in [
            ("<o>", "<x>", "wrong object"),
            ("<é>", "<%C3%A9>", "an IRI has another percent-encoding"),
            ("01", "1", "a number has another lexical form"),
            ("1", "'1'", "a literal has the wrong datatype"),
            ("'a'@en", "'a'", "a literal has the wrong language"),
            ("'a'@en--ltr", "'a'@en", "a literal has the wrong direction"),
            ("'a'", "'missing: b'", "a literal has the wrong value"),
            ("'é'", "'e\u{301}'", "text is in another Unicode form"),
            (
                "_:a; <q> _:a",
                "_:a; <q> _:b",
                "blank nodes are shared differently",
            ),
            ("1, 2", "1", "missing rows"),
        ] {
            let [expected, found] = [expected, found].map(|it| format!("<s> <p> {it} ."));
            check(Syntax::Turtle, &expected, &found, cause);
        }
    }

    #[test]
    fn named_graphs_are_missing_only_if_none_is_left() {
        let expected = "<g> { <s> <p> 1 } <h> { <s> <p> 1, 2 }";
        check(
            Syntax::TriG,
            expected,
            "<s> <p> 1, 2 .",
            "missing named graphs",
        );
        check(Syntax::TriG, expected, "<g> { <s> <p> 1 }", "missing rows");
    }

    #[test]
    fn solutions_have_causes_of_their_own() {
        for (expected, found, cause) in [
            ("1\t2\n", "", "the result is empty"),
            ("1\t2\n", "1\t\n", "a variable is not bound"),
            ("1\t2\n1\t2\n", "1\t2\n", "a repeated row is dropped"),
            ("1\t2\n", "1\t2\n3\t4\n", "extra rows"),
        ] {
            let [expected, found] = [expected, found].map(|it| format!("?a\t?b\n{it}"));
            check(Syntax::ResultsTsv, &expected, &found, cause);
        }
    }
}

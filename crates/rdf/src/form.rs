//! Reading the canonical form back. It has a row on each line.

use anyhow::{Context, Result};
use base::{Diagnostic, ReadError, Reason};
use oxrdf::{
    BaseDirection, BlankNode, GraphName, Literal, NamedNode, NamedOrBlankNode, Term, Triple,
};

use super::data::{Data, Solution};
use model::value::unescape;

/// This is more than any reader lets through.
const DEEPEST: usize = 1000;

pub(super) const NOT_A_FORM: &str = "not the canonical form of a dataset or of a query's result";

const HEADLESS: &str = "<solutions version=\"1\">\n";
const WITH_HEAD: &str = "<solutions version=\"2\">\n";

/// A canonical form, cut into lines that have not been read yet.
pub(super) enum Form<'a> {
    Dataset(Vec<&'a str>),
    /// Version 1 has no line for the head.
    Solutions(Option<&'a str>, Vec<&'a str>),
    Boolean(bool),
}

impl<'a> Form<'a> {
    pub(super) fn of(bytes: &'a [u8]) -> Option<Self> {
        let text = str::from_utf8(bytes).ok()?;
        if let Some((head, rest)) = split_head(text) {
            let lines = rest.strip_suffix("</solutions>\n")?.split_terminator('\n');
            return Some(Self::Solutions(head, lines.collect()));
        }
        if let Some(rest) = text.strip_prefix("<dataset version=\"1\">\n") {
            let lines = rest.strip_suffix("</dataset>\n")?.split_terminator('\n');
            return Some(Self::Dataset(lines.collect()));
        }
        let answer = text.strip_prefix("<boolean version=\"1\">")?;
        let answer = answer.strip_suffix("</boolean>\n")?.parse().ok()?;
        Some(Self::Boolean(answer))
    }
}

/// The head of solutions, if their version has one, and all that follows it.
fn split_head(text: &str) -> Option<(Option<&str>, &str)> {
    if let Some(rest) = text.strip_prefix(HEADLESS) {
        return Some((None, rest));
    }
    let (head, rest) = text.strip_prefix(WITH_HEAD)?.split_once('\n')?;
    Some((Some(head), rest))
}

/// The same solutions in version 1, if they are in version 2.
pub(super) fn without_head(bytes: &[u8]) -> Option<Vec<u8>> {
    in_version_of(HEADLESS.as_bytes(), bytes)
}

/// The solutions that were `found`, if they are in another version than those `expected`. A head
/// that only one side states cannot be compared, so it is dropped or taken over.
pub(super) fn in_version_of(expected: &[u8], found: &[u8]) -> Option<Vec<u8>> {
    let start = match expected.starts_with(HEADLESS.as_bytes()) {
        true if found.starts_with(WITH_HEAD.as_bytes()) => HEADLESS.to_owned(),
        false if found.starts_with(HEADLESS.as_bytes()) => {
            let head = split_head(str::from_utf8(expected).ok()?)?.0?;
            format!("{WITH_HEAD}{head}\n")
        }
        _ => return None,
    };
    let (_, rest) = split_head(str::from_utf8(found).ok()?)?;
    Some((start + rest).into_bytes())
}

/// The names on the line for the head.
pub(super) fn variables(head: &str) -> Option<Vec<String>> {
    let mut rest = head.strip_prefix("<head>")?.strip_suffix("</head>")?;
    let mut names = Vec::new();
    while !rest.is_empty() {
        names.push(between(&mut rest, "<variable>", "</variable>")?);
    }
    Some(names)
}

/// Fails at the first line that is none of a canonical form. `name` is what to call the document.
pub(super) fn check(bytes: &[u8], name: &str) -> Result<(), ReadError> {
    let text = String::from_utf8_lossy(bytes);
    let is_solution = |line| split_rank(line).is_some_and(|it| solution(it.1).is_some());
    let bad_row = match Form::of(bytes) {
        Some(Form::Boolean(_)) => None,
        Some(Form::Dataset(lines)) => lines.iter().position(|line| quad(line).is_none()),
        Some(Form::Solutions(Some(head), _)) if variables(head).is_none() => Some(0),
        Some(Form::Solutions(head, lines)) => {
            let position = lines.iter().position(|line| !is_solution(line));
            position.map(|it| it + usize::from(head.is_some()))
        }
        None => {
            let message = "this does not start and end as the canonical form of a dataset or of a query's result does";
            return Err(ReadError::rejected(
                Reason::Syntax,
                Diagnostic::new(name, message).at(&text, 0),
            ));
        }
    };
    let Some(row) = bad_row else {
        return Ok(());
    };
    let offset = text.split_inclusive('\n').take(row + 1).map(str::len).sum();
    let diagnostic = Diagnostic::new(name, "this is not a row of the canonical form");
    Err(ReadError::rejected(
        Reason::Syntax,
        diagnostic.at(&text, offset),
    ))
}

/// The error can follow the word "is".
pub(super) fn read(bytes: &[u8]) -> Result<Data> {
    let data = Form::of(bytes).and_then(|form| match form {
        Form::Boolean(answer) => Some(Data::Boolean(answer)),
        Form::Solutions(head, lines) => {
            let variables = match head {
                Some(head) => Some(variables(head)?),
                None => None,
            };
            let rows = lines.into_iter().map(|line| solution(split_rank(line)?.1));
            let rows = rows.collect::<Option<_>>()?;
            Some(Data::Solutions { variables, rows })
        }
        Form::Dataset(lines) => {
            let quads = lines.into_iter().map(|line| {
                let mut terms = quad(line)?.into_iter();
                let triple = triple([terms.next()?, terms.next()?, terms.next()?])?;
                let graph = terms
                    .next()
                    .map(NamedOrBlankNode::try_from)
                    .transpose()
                    .ok()?;
                Some(triple.in_graph(graph.map_or(GraphName::DefaultGraph, Into::into)))
            });
            quads.collect::<Option<_>>().map(Data::Dataset)
        }
    });
    data.context(NOT_A_FORM)
}

/// The three or four terms on a line.
pub(super) fn quad(line: &str) -> Option<Vec<Term>> {
    let (mut rest, mut terms) = (
        line.strip_prefix("<quad>")?.strip_suffix("</quad>")?,
        Vec::new(),
    );
    while !rest.is_empty() {
        terms.push(term(&mut rest, 0)?);
    }
    matches!(terms.len(), 3 | 4).then_some(terms)
}

/// The rank on a line, which is 0 where order does not count, and the bindings.
pub(super) fn split_rank(line: &str) -> Option<(u32, &str)> {
    let (attribute, rest) = line.strip_prefix("<solution")?.split_once('>')?;
    let rank = match attribute {
        "" => 0,
        _ => attribute
            .strip_prefix(" rank=\"")?
            .strip_suffix('"')?
            .parse()
            .ok()?,
    };
    Some((rank, rest.strip_suffix("</solution>")?))
}

pub(super) fn solution(mut bindings: &str) -> Option<Solution> {
    let mut solution = Solution::new();
    while !bindings.is_empty() {
        let name = between(&mut bindings, "<binding name=\"", "\">")?;
        solution.push((name, term(&mut bindings, 0)?));
        bindings = bindings.strip_prefix("</binding>")?;
    }
    solution.is_sorted_by(|a, b| a.0 < b.0).then_some(solution)
}

fn term(rest: &mut &str, depth: usize) -> Option<Term> {
    if let Some(iri) = between(rest, "<iri>", "</iri>") {
        return Some(NamedNode::new_unchecked(iri).into());
    }
    if let Some(label) = between(rest, "<blank>", "</blank>") {
        return Some(BlankNode::new_unchecked(format!("b{label}")).into());
    }
    if let Some(inner) = rest.strip_prefix("<triple>").filter(|_| depth < DEEPEST) {
        *rest = inner;
        let mut next = || term(rest, depth + 1);
        let triple = triple([next()?, next()?, next()?])?;
        *rest = rest.strip_prefix("</triple>")?;
        return Some(triple.into());
    }
    *rest = rest.strip_prefix("<literal")?;
    let attributes =
        [" datatype=\"", " language=\"", " direction=\""].map(|it| between(rest, it, "\""));
    let text = between(rest, ">", "</literal>")?;
    let literal = match attributes {
        [None, None, None] => Literal::new_simple_literal(text),
        [Some(datatype), None, None] => {
            Literal::new_typed_literal(text, NamedNode::new_unchecked(datatype))
        }
        [None, Some(language), None] => {
            Literal::new_language_tagged_literal_unchecked(text, language)
        }
        [None, Some(language), Some(direction)] => {
            let directions = [BaseDirection::Ltr, BaseDirection::Rtl];
            let direction = directions
                .into_iter()
                .find(|it| it.to_string() == direction)?;
            Literal::new_directional_language_tagged_literal_unchecked(text, language, direction)
        }
        _ => return None,
    };
    Some(literal.into())
}

fn triple([subject, predicate, object]: [Term; 3]) -> Option<Triple> {
    let subject = NamedOrBlankNode::try_from(subject).ok()?;
    Some(Triple::new(
        subject,
        NamedNode::try_from(predicate).ok()?,
        object,
    ))
}

/// Takes the text between two marks from the start of `rest`.
fn between(rest: &mut &str, open: &str, close: &str) -> Option<String> {
    let (text, after) = rest.strip_prefix(open)?.split_once(close)?;
    let text = unescape(text)?;
    *rest = after;
    Some(text)
}

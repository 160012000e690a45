//! A short cut for the lines that nearly all N-Triples and N-Quads consist of.
//!
//! A plain line has one space after each term, and no escape, comment or triple term. Its terms are
//! slices of the text, so nothing is allocated. This module never rejects anything: a line that is
//! not plainly valid is left to oxttl. The fuzz target `lines` checks that the two agree.

use canon::rdf::Term;
use canon::scan::any_byte;
use memchr::memchr;
use oxiri::Iri;
use oxrdf::vocab::{rdf, xsd};

/// By byte, whether it may stand in a host, a path and a fragment alike, or is the `/` between them.
const IS_PLAIN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'/' | b'_' | b'~');
        byte += 1;
    }
    table
};

pub(super) struct Statement<'a> {
    pub triple: [Term<'a>; 3],
    pub graph: Option<Term<'a>>,
}

// statement ::= node iri (node | literal) node? '.' EOL?
pub(super) fn statement(mut line: &str) -> Option<Statement<'_>> {
    let rest = &mut line;
    let (subject, predicate) = (node(rest)?, Term::Iri(iri(rest)?));
    let object = match rest.starts_with('"') {
        true => literal(rest)?,
        false => node(rest)?,
    };
    let graph = match rest.starts_with('.') {
        true => None,
        false => Some(node(rest)?),
    };
    matches!(*rest, ".\n" | ".\r\n" | ".").then_some(Statement {
        triple: [subject, predicate, object],
        graph,
    })
}

// node ::= iri | '_:' [A-Za-z0-9_] [A-Za-z0-9_-]* ' '
fn node<'a>(rest: &mut &'a str) -> Option<Term<'a>> {
    let Some(after) = rest.strip_prefix("_:") else {
        return iri(rest).map(Term::Iri);
    };
    let label;
    (label, *rest) = split_at(after, b' ')?;
    let is_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let is_label = !label.is_empty() && !label.starts_with('-') && label.bytes().all(is_name);
    is_label.then_some(Term::Blank(label))
}

// iri ::= '<' IRI '>' ' '
fn iri<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let text = rest.strip_prefix('<')?;
    let (iri, after) = match simple_address(text) {
        Some(parts) => parts,
        None => split_at(text, b'>').filter(|(iri, _)| Iri::parse(*iri).is_ok())?,
    };
    *rest = after.strip_prefix(' ')?;
    Some(iri)
}

/// The text before and after `>`, if the former is an HTTP address with no user, port, query or
/// percent sign. Any such address is an IRI, and oxiri takes several times as long to say so.
fn simple_address(text: &str) -> Option<(&str, &str)> {
    let mut rest = (text.strip_prefix("http://")).or_else(|| text.strip_prefix("https://"))?;
    rest = after_plain(rest);
    if let Some(fragment) = rest.strip_prefix('#') {
        rest = after_plain(fragment);
    }
    Some((&text[..text.len() - rest.len()], rest.strip_prefix('>')?))
}

fn after_plain(text: &str) -> &str {
    let length = text.bytes().position(|byte| !IS_PLAIN[usize::from(byte)]);
    &text[length.unwrap_or(text.len())..]
}

// literal ::= '"' [^"\#xA#xD]* '"' (' ' | '^^' iri | '@' language ' ')
fn literal<'a>(rest: &mut &'a str) -> Option<Term<'a>> {
    let (text, after) = split_at(rest.strip_prefix('"')?, b'"')?;
    if any_byte(text, |byte| matches!(byte, b'\\' | b'\n' | b'\r')) {
        return None;
    }
    if let Some(after) = after.strip_prefix("^^") {
        *rest = after;
        let datatype = iri(rest)?;
        let needs_language = [rdf::LANG_STRING, rdf::DIR_LANG_STRING].map(|it| it.as_str());
        (!needs_language.contains(&datatype)).then_some(Term::Literal(text, datatype))
    } else if let Some(after) = after.strip_prefix('@') {
        let tag;
        (tag, *rest) = split_at(after, b' ')?;
        is_simple_language(tag).then_some(Term::LanguageString(text, tag, None))
    } else {
        *rest = after.strip_prefix(' ')?;
        Some(Term::Literal(text, xsd::STRING.as_str()))
    }
}

// language ::= [A-Za-z]{2,3} ('-' [A-Za-z]{2})?
fn is_simple_language(tag: &str) -> bool {
    let are_letters = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphabetic());
    let language = match tag.split_once('-') {
        Some((language, region)) if region.len() == 2 && are_letters(region) => language,
        _ => tag,
    };
    matches!(language.len(), 2 | 3) && are_letters(language)
}

/// The text before and after the first `delimiter`, which is ASCII.
fn split_at(text: &str, delimiter: u8) -> Option<(&str, &str)> {
    let at = memchr(delimiter, text.as_bytes())?;
    Some((&text[..at], &text[at + 1..]))
}

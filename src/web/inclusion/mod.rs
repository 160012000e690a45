//! Keeps a pasted document from making an engine read a file or an address that it names.
//!
//! An outside engine cannot be told to leave files alone, and its parser is not ours. So nothing
//! here relies on our own reading of a document: a whole directive is refused even in a comment or
//! a string, and only the mere word may stand there.

mod directives;
mod json;
mod shacl;
#[cfg(test)]
mod tests;
mod xml;

use std::sync::LazyLock;

use regex::Regex;

use base::text::{clipped, one_line};
use model::outside::{self, Link, regex};

/// The words in a text by which it may name something else.
type Search = fn(&str) -> Option<String>;

/// The syntaxes that have no way to name another document.
const SELF_CONTAINED: &[&str] = &[
    "commonmark",
    "html5lib-tokenizer",
    "html5lib-tree",
    "json",
    "jsonpath",
    "jtm",
    "jtm11",
    "rdfc10",
    "rdfc10-map",
    "structured-fields",
    "toml",
    "toml-encoder",
    "url",
    "yaml",
];
/// The extensions of the syntaxes for graphs that have none either.
const GRAPHS: &[&str] = &["nq", "nt", "trig", "ttl"];

/// Why no engine may be given these files, each with its name, if there is a reason.
pub(super) fn objection<'a>(
    syntax: &str,
    files: impl Iterator<Item = (&'a str, &'a [u8])>,
    has_endpoint: bool,
) -> Option<String> {
    let syntax = syntax.to_lowercase();
    for (position, (name, content)) in files.enumerate() {
        let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        // The inputs that follow a query are its data.
        let is_data = position > 0 && is_query(&syntax);
        let own_syntax = if is_data { "" } else { &syntax };
        let searches = searches_for(own_syntax, &extension, content, has_endpoint);
        let mut link = first_link(content, &searches);
        if syntax == "shacl" && link.is_none() {
            link = shacl::link(name, content);
        }
        let what = match link {
            None => continue,
            Some(Link::Document(words)) => format!("`{}`", one_line(&clipped(&words, 100))),
            Some(Link::Obscure(what)) => what.to_owned(),
            Some(_) => "a link".to_owned(),
        };
        return Some(format!(
            "{name} has {what}, which could make an engine read another file or an address; a pasted document must not have that, even in a comment"
        ));
    }
    None
}

fn searches_for(syntax: &str, extension: &str, content: &[u8], has_endpoint: bool) -> Vec<Search> {
    let is = |name: &str| extension == name || syntax.starts_with(name);
    let mut searches: Vec<Search> = Vec::new();
    if is("ctm") {
        searches.extend([directives::in_ctm, hiding_encoding]);
    } else if is("ltm") {
        searches.extend([directives::in_ltm, hiding_encoding]);
    } else if is_query(syntax) || ["rq", "ru"].contains(&extension) {
        // A parser only parses a test of syntax, but an endpoint runs it.
        if has_endpoint || !syntax.starts_with("sparql") || !syntax.ends_with("-syntax") {
            searches.push(directives::in_sparql);
        }
    } else if !GRAPHS.contains(&extension) && !SELF_CONTAINED.contains(&syntax) {
        // Any other syntax may be XML or JSON, or hold some.
        searches.extend([xml::link, json::link, hiding_encoding]);
    }
    if is("xtm") {
        searches.push(xml::link_in_xtm);
    }
    if is("jsonld") {
        searches.push(json::link_as_document);
    }
    // An engine may guess the syntax, or parse a literal whose type says that it is XML.
    match outside::may_be_xml(content) {
        true => searches.extend([xml::link, hiding_encoding]),
        false => searches.push(xml::link_in_literal),
    }
    searches
}

fn is_query(syntax: &str) -> bool {
    syntax.starts_with("sparql") || syntax.starts_with("srl")
}

/// Searches the text in any encoding, as it is written and with its escapes decoded.
fn first_link(content: &[u8], searches: &[Search]) -> Option<Link> {
    let links_in = |text: &str| {
        let found = searches.iter().find_map(|search| search(text));
        Vec::from_iter(found.map(Link::Document))
    };
    outside::links_of(content, &links_in).into_iter().next()
}

/// The declaration of an encoding in which a directive may be spelled with other bytes.
fn hiding_encoding(text: &str) -> Option<String> {
    static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
        regex(r#"(?i)(?:<\?xml[^>]*encoding\s*=|%encoding|\A\W*?@)\s*["']([^"']*)["']?"#)
    });
    static SEARCHABLE: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?i)^(?:utf-8|utf-16(?:[bl]e)?|(?:us-)?ascii|iso-8859-\d+|windows-125\d)$")
    });
    let mut declarations = DECLARED.captures_iter(text);
    let hiding = declarations.find(|it| !SEARCHABLE.is_match(&it[1]))?;
    Some(hiding[0].to_owned())
}

/// The first match, as the words to show.
fn words(pattern: &Regex, text: &str) -> Option<String> {
    Some(pattern.find(text)?.as_str().trim().to_owned())
}

//! Limits that are checked before the Oxigraph crates read a text, since those have none.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use base::Limits;
use base::fault::{self, Source};
use base::limits::Budget;
use base::xml;

/// How deep triple terms may lie in one another. The parsers build and drop them by recursion.
const DEEPEST: usize = 32;

/// Our own XML reader bounds the nesting, and finds more that is ill-formed.
pub(super) fn check_xml(source: Source<'_>, limits: Limits) -> fault::Result<()> {
    check_entities(source, limits)?;
    let budget = Budget::new(limits);
    budget.earn(source.text.len());
    limits.with_stack(|| {
        xml::read(source, xml::Dialect::PLAIN, &budget, |cursor| {
            while cursor.depth() > 0 {
                cursor.next()?;
            }
            Ok(())
        })
    })
}

/// This bounds the nesting, and refuses a document that is cut off or repeats a member.
pub(super) fn check_json(source: Source<'_>) -> fault::Result<()> {
    let Err(error) = model::value::read_json(source.text.as_bytes(), "") else {
        return Ok(());
    };
    let (line, column) = error.diagnostic().position().unwrap_or((1, 1));
    let before = source
        .text
        .split_inclusive('\n')
        .take(line - 1)
        .map(str::len);
    let (at, message) = (
        source.at(before.sum::<usize>() + column - 1),
        error.diagnostic().message(),
    );
    Err(if error.reason().is_some() {
        at.syntax(message)
    } else {
        at.limit(message)
    })
}

/// Only an object can be a triple term, so those that lie in one another all close in a row.
pub(super) fn check_triple_terms(source: Source<'_>) -> fault::Result<()> {
    static CLOSINGS: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = format!(r"(\)>>([ \t\r\n]|#[^\r\n]*[\r\n])*){{{DEEPEST}}}\)>>");
        Regex::new(&pattern).expect("the pattern is valid")
    });
    match CLOSINGS.find(source.text) {
        Some(found) => Err((source.at(found.start())).limit(format!(
            "triple terms are nested deeper than the limit of {DEEPEST} levels"
        ))),
        None => Ok(()),
    }
}

/// The parser of RDF/XML expands every entity that is declared, used or not, and lets a later declaration win.
fn check_entities(source: Source<'_>, limits: Limits) -> fault::Result<()> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"<!ENTITY\s*%?\s*(\S+)\s+"([^"]*)""#).expect("the pattern is valid")
    });
    let (budget, mut sizes) = (Budget::new(limits), HashMap::<&str, usize>::default());
    budget.earn(source.text.len());
    let size_of = |text: &str, sizes: &HashMap<&str, usize>| {
        let names = text
            .split('&')
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(';')?.0));
        names
            .filter_map(|name| sizes.get(name))
            .fold(text.len(), |sum, size| sum.saturating_add(*size))
    };
    for found in DECLARATION.captures_iter(source.text) {
        let (_, [name, text]) = found.extract();
        let size = size_of(text, &sizes);
        budget.spend(size, "entities grow", source.at(found.get_match().start()))?;
        let largest = sizes.entry(name).or_default();
        *largest = size.max(*largest);
    }
    match sizes.is_empty() {
        true => Ok(()),
        false => budget.spend(size_of(source.text, &sizes), "entities grow", source.at(0)),
    }
}

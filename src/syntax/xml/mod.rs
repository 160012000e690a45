//! XML 1.0 with namespaces, under every XML syntax: a non-validating processor that reads the
//! internal subset and nothing outside the document.
//!
//! `prolog` reads up to the root element, `tokens` splits the rest, `cursor` adds entities and
//! namespaces, and `content` lets a reader follow its content models.

mod canonical;
mod content;
mod cursor;
mod dtd;
mod lexical;
mod namespaces;
mod prolog;
#[cfg(test)]
mod tests;
mod tokens;

use canon::Locator;

pub(super) use self::content::Tag;
pub(super) use self::cursor::{Cursor, Event};
pub(super) use self::namespaces::Namespace;
use super::ahead::run_ahead;
use super::chars::is_name;
use super::decode::Rules;
use super::document::Document;
use super::fault::{Position, Result, quoted};
use super::limits::Budget;

pub(super) const ENCODING: Rules = Rules {
    default: "UTF-8",
    allows_utf16: true,
    declared: |head| Some(prolog::declaration(head).ok()?.0?.to_owned()),
};

/// Has `read` read the root element, from just after its start tag, and checks the rest.
pub(super) fn read(
    document: &Document<'_>,
    budget: &Budget,
    read: impl FnOnce(&mut Cursor<'_>) -> Result<()>,
) -> Result<()> {
    lexical::check_characters(document.text)
        .map_err(|error| document.position_of(error.at).syntax(error.message))?;
    let (dtd, body) = prolog::read(document, budget)?;
    run_ahead(
        body.len(),
        budget.limits,
        tokens::Tokenizer::new(body),
        |batches| {
            // A closure, since a trait object cannot shorten the lifetime of its tokens.
            let mut next_batch = || batches.next();
            let mut cursor = Cursor::at_root(document, &dtd, budget, &mut next_batch)?;
            read(&mut cursor)?;
            cursor.finish()
        },
    )
}

/// The item identifier that an `id` attribute gives.
pub(super) fn id_locator(base: &Locator<'_>, id: &str, at: Position) -> Result<Locator<'static>> {
    match is_name(id) {
        true => Ok(base.with_fragment(id)),
        false => Err(at.syntax(format!(
            "the id {} is not an XML name without a colon",
            quoted(id)
        ))),
    }
}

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

pub(crate) use self::content::Tag;
pub(crate) use self::cursor::{Cursor, Event};
pub(crate) use self::namespaces::Namespace;
use crate::base::ahead::run_ahead;
use crate::base::decode::Rules;
use crate::base::fault::Result;
use crate::base::fault::Source;
use crate::base::limits::Budget;

pub(crate) const ENCODING: Rules = Rules {
    default: "UTF-8",
    allows_utf16: true,
    declared: |head| Some(prolog::declaration(head).ok()?.0?.to_owned()),
};

/// Has `read` read the root element, from just after its start tag, and checks the rest.
pub(crate) fn read(
    document: Source<'_>,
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

//! XML 1.0 with namespaces, under every XML syntax: a non-validating processor that reads the
//! internal subset and, unless a [`Dialect`] hands it an entity, nothing outside the document.
//!
//! `prolog` reads up to the root element, `tokens` splits the rest, `cursor` adds entities and
//! namespaces, and `content` lets a reader follow its content models. `pieces` cuts a large
//! document up for several threads.

mod canonical;
mod content;
mod cursor;
mod declarations;
mod dialect;
mod dtd;
mod exclusive;
mod lexical;
mod namespaces;
mod pieces;
mod prolog;
mod sorter;
#[cfg(test)]
mod tests;
mod tokens;

pub use self::content::Tag;
pub use self::cursor::{Cursor, Event, Name};
pub use self::dialect::{Default, Dialect, Lapse, Order};
pub use self::namespaces::Namespace;
pub use self::pieces::Pieces;
use self::sorter::Sorter;
use self::tokens::Tokenizer;
use crate::ahead::run_ahead;
use crate::decode::Rules;
use crate::fault::{Fault, Result, Source};
use crate::limits::Budget;

pub const ENCODING: Rules = Rules {
    default: "UTF-8",
    allows_utf16: true,
    declared: |head| {
        Some(
            prolog::declaration(prolog::up_to_declaration(head))
                .ok()?
                .0?
                .to_owned(),
        )
    },
};

/// Has `read` read the root element, from just after its start tag, and checks the rest.
pub fn read(
    document: Source<'_>,
    dialect: Dialect<'_>,
    budget: &Budget,
    read: impl FnOnce(&mut Cursor<'_>) -> Result<()>,
) -> Result<()> {
    check_characters(document, document.text)?;
    let (dtd, body) = prolog::read(document, dialect, budget)?;
    let deepest = budget.limits.depth as usize;
    let forgive = |misplaced: &sorter::Misplaced<'_>| {
        let at = document.position_of(misplaced.child);
        (dialect.forgive)(Lapse::ChildOrder, at, &misplaced.message())
    };
    let outcome = run_ahead(body.len(), budget.limits, Tokenizer::new(body), |batches| {
        let mut sorter = None;
        let batches = match dialect.order.filter(|_| dialect.is_lenient) {
            Some(order) => sorter.insert(Sorter::new(batches, order, deepest)),
            None => batches,
        };
        // A closure, since a trait object cannot shorten the lifetime of its tokens.
        let mut next_batch = || batches.next();
        let mut cursor = Cursor::at_root(document, &dtd, dialect.forgive, budget, &mut next_batch)?;
        read(&mut cursor)?;
        cursor.finish()?;
        sorter
            .iter()
            .flat_map(|sorter| &sorter.found)
            .try_for_each(forgive)
    });
    // A reader sees only that a child is missing or unexpected. It may just be in another place.
    let explain = |fault: &Fault| {
        let (at, order) = (fault.place_of_unexpected()?, dialect.order?);
        let mut sorter = Sorter::new(Tokenizer::new(body), order, deepest);
        sorter.by_ref().for_each(drop);
        sorter.found.into_iter().find(|misplaced| {
            let [start, end] = misplaced.parent.map(|name| document.position_of(name).0);
            (start..=end).contains(&at.0)
        })
    };
    outcome.or_else(|fault| explain(&fault).iter().try_for_each(forgive).and(Err(fault)))
}

/// Refuses the characters that XML cannot hold, in a `part` of the document.
fn check_characters(document: Source<'_>, part: &str) -> Result<()> {
    lexical::check_characters(part)
        .map_err(|error| document.position_of(error.at).syntax(error.message))
}

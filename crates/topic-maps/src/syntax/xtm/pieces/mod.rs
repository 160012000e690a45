//! Reading a large XTM 2 document in pieces, on every core.
//!
//! This is only an attempt. If anything is amiss, the document is read again as a whole, so every
//! message comes from that reading. The pieces do not depend on the number of threads.

use std::sync::Arc;

use base::decode::Texts;
use base::limits::{Budget, Limits};
use base::xml::Pieces;
use canon::Builder;
use rayon::prelude::*;
use typed_arena::Arena;

use super::dialect::DIALECT;
use super::{NAMESPACE_2, v2};
use crate::syntax::document::{Document, Mode};
use crate::syntax::load::Load;
use crate::syntax::resolver::Resolver;

/// The bytes in a piece. Its text and its tables then fit in a core's cache.
pub(super) const SIZE: usize = 512 << 10;
/// How many pieces are read while the last ones are being appended.
const BATCH: usize = 32;
const CHILDREN: [&str; 4] = ["<topic ", "<topic>", "<association ", "<association>"];

/// What the main `document` states, if it can be read in pieces of `size` bytes. Only then is
/// anything spent of the `budget`.
pub(super) fn read(document: &Document<'_>, budget: &Budget, size: usize) -> Option<Builder> {
    // The other modes keep notes that span the document.
    if document.mode != Mode::Strict || document.text.len() < 2 * size {
        return None;
    }
    let limits = budget.limits;
    let (pieces, mut spent) = Budget::metered(limits, size, |budget| {
        Pieces::new(document.source(), DIALECT, budget, &CHILDREN, size)
    })?;
    let (mut whole, mut ready) = (Builder::new(), Vec::new());
    let mut append = |ready: Vec<(Builder, usize)>| {
        ready.into_iter().try_for_each(|(piece, cost)| {
            spent += cost;
            append(&mut whole, &piece)
        })
    };
    for start in (0..pieces.count()).step_by(BATCH) {
        let numbers = (start..pieces.count().min(start + BATCH)).into_par_iter();
        let next = numbers.map(|number| read_piece(document, &pieces, number, limits));
        let (appended, next) = rayon::join(|| append(ready), || next.collect());
        ready = appended.and(next)?;
    }
    append(ready)?;
    budget
        .spend(spent, "the pieces grow", document.start)
        .ok()?;
    Some(whole)
}

/// What one piece states, and how much of a budget that takes.
fn read_piece(
    document: &Document<'_>,
    pieces: &Pieces<'_>,
    number: usize,
    limits: Limits,
) -> Option<(Builder, usize)> {
    Budget::metered(limits, pieces.size(number), |budget| {
        // No other document is found, so a `mergeMap` ends the attempt.
        let resolver = Resolver::Documents(Arc::default());
        let (texts, arena) = (Texts::default(), Arena::new());
        let mut load = Load::new(Mode::Strict, &resolver, &texts, &arena, budget);
        let outcome = load.read_decoded(document, |load, document| {
            pieces.read(number, budget, |xml| {
                let namespace = xml.namespaces.intern(NAMESPACE_2);
                xml.use_vocabulary(namespace);
                match xml.is_in("topicMap") {
                    true => v2::topic_map(load, document, xml, &[]),
                    false => Err(xml.element.at.syntax("this is not XTM 2")),
                }
            })
        });
        outcome.ok().map(|()| load.builder)
    })
}

fn append(whole: &mut Builder, piece: &Builder) -> Option<()> {
    let appended = whole.append(piece).ok()?;
    // A `topicRef` adds no item identifier if it matches a subject identifier. The reader of a piece
    // does not know those of the earlier pieces, so it may have added one too many.
    (!appended.identifies_an_indicator).then_some(())
}

#[cfg(test)]
mod tests;

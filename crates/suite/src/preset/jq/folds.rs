//! `reduce` and `foreach` as jq runs them.
//!
//! jaq goes on once for each output of the update. So it stops at an update without one, such as a
//! `capture` that does not match, and the cases after that would be lost in silence. jq goes on
//! once, with the last output or `null`.

use std::mem::take;

use jaq_core::box_iter::box_once;
use jaq_core::load::parse::{BinaryOp, Term};
use jaq_core::native::Fun;
use jaq_core::path::{Opt, Part, Path};
use jaq_core::{Bind, Native, ValX};
use jaq_std::ValT as _;

use super::program::Data;
use super::value::Value;

/// `!last(UPDATE)` is the last output of the update, or `null`.
const LAST: &str = "!last";
/// `!all(UPDATE)` takes an array of the last round's outputs, and gives an array of this round's.
const ALL: &str = "!all";

/// Rewrites what stands between the parentheses after `word`.
pub(super) fn follow_jq(word: &str, arguments: &mut Vec<Term<&str>>) {
    if word == "foreach" && arguments.len() == 2 {
        arguments.push(Term::Id);
    }
    let pipe = |left, right| Term::BinOp(Box::new(left), BinaryOp::Pipe(None), Box::new(right));
    match (word, &mut arguments[..]) {
        ("reduce", [_, update]) => *update = Term::Call(LAST, vec![take(update)]),
        ("foreach", [start, update, extract]) => {
            let each = Path(vec![(Part::Range(None, None), Opt::Essential)]);
            *start = pipe(take(start), Term::Arr(Some(Term::Id.into())));
            *update = Term::Call(ALL, vec![take(update)]);
            *extract = pipe(Term::Path(Term::Id.into(), each), take(extract));
        }
        // The compiler refuses any other number of arguments.
        _ => {}
    }
}

pub(super) fn natives() -> [Fun<Data>; 2] {
    let last = Native::<Data>::new(|(mut context, state)| {
        let (update, inner) = context.pop_fun();
        let mut outputs = update.run((inner, state));
        box_once(outputs.try_fold(Value::Null, |_, output| output))
    });
    // As a path, the update must lead somewhere, so `null` cannot stand in for an output.
    let last = last.with_paths(|(mut context, state)| {
        let (update, inner) = context.pop_fun();
        update.paths((inner, state))
    });
    let last = last.with_update(|(mut context, state), change| {
        let (update, inner) = context.pop_fun();
        update.update((inner, state), change)
    });
    let all = Native::<Data>::new(|(mut context, outputs)| {
        let (update, inner) = context.pop_fun();
        let state = outputs.into_seq::<Vec<_>>().unwrap_or_default().pop();
        let outputs = update.run((inner, state.unwrap_or_default()));
        box_once(outputs.collect::<ValX<'_, Value>>())
    });
    [
        (LAST, [Bind::Fun(())].into(), last),
        (ALL, [Bind::Fun(())].into(), all),
    ]
}

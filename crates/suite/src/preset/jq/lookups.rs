//! What a program looks for in its data and does not get.
//!
//! jq makes `null` of a key that is missing, and `?` hides any error. So a misspelt key could turn a
//! check off, and nothing would fail. Like the meter's counts, these notes belong to the thread,
//! since jaq indexes a value without a context.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::value::{Members, Text};

/// How many keys are remembered of the objects that lack a key, and how long they may be.
const MOST_NEIGHBOURS: usize = 100;
const LONGEST_NEIGHBOUR: usize = 60;

type Neighbours = BTreeSet<Vec<u8>>;

thread_local! {
    /// The keys of the program that no object has had so far. Once an object has lacked one, the
    /// other keys of such objects stand with it.
    static UNSEEN: RefCell<BTreeMap<Vec<u8>, Option<Neighbours>>> = RefCell::default();
    static REFUSAL: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// A key that a program spells out, as in `.key`, `{key}` or `has("key")`.
pub(super) struct Key {
    pub name: String,
    /// Where it stands in the program.
    pub offset: Option<usize>,
    /// Whether a `?` after it says that no object need have it.
    pub is_optional: bool,
}

/// A key that objects were asked for, and none had.
pub(super) struct Missing<'a> {
    pub key: &'a Key,
    /// A key like it that they have, and that the program does not use.
    pub meant: Option<String>,
}

/// Starts to watch for these keys.
pub(super) fn watch(keys: &[Key]) {
    UNSEEN.set(
        keys.iter()
            .map(|key| (key.name.clone().into(), None))
            .collect(),
    );
    REFUSAL.take();
}

/// Notes that the program has asked an object for a key.
pub(super) fn note(object: &Members, key: &Text, is_there: bool) {
    UNSEEN.with_borrow_mut(|unseen| {
        if is_there {
            unseen.remove(&key[..]);
        } else if let Some(neighbours) = unseen.get_mut(&key[..]) {
            let neighbours = neighbours.get_or_insert_default();
            for other in object.keys().take(MOST_NEIGHBOURS) {
                if neighbours.len() < MOST_NEIGHBOURS && other.len() <= LONGEST_NEIGHBOUR {
                    neighbours.insert(other.to_vec());
                }
            }
        }
    });
}

/// Ends the watch, and gives each missing key once.
pub(super) fn missing(keys: &[Key]) -> Vec<Missing<'_>> {
    let (mut unseen, mut missing) = (UNSEEN.take(), Vec::new());
    // Where a key stands both with and without `?`, the place without counts.
    let (optional, required): (Vec<_>, Vec<_>) = keys.iter().partition(|key| key.is_optional);
    for key in required.into_iter().chain(optional) {
        if let Some(Some(neighbours)) = unseen.remove(key.name.as_bytes()) {
            let names = neighbours.iter().filter_map(|it| str::from_utf8(it).ok());
            let mut unused = names.filter(|name| keys.iter().all(|key| key.name != *name));
            let meant = unused.find(|name| is_like(name, &key.name));
            let meant = meant.map(str::to_owned);
            missing.push(Missing { key, meant });
        }
    }
    missing
}

fn is_like(one: &str, other: &str) -> bool {
    let (one, other) = (one.to_lowercase(), other.to_lowercase());
    !similar::get_close_matches(one.as_str(), &[other.as_str()], 1, 0.75).is_empty()
}

/// Notes that the program was not let into a value, which must count even if it catches the error.
pub(super) fn refuse(why: &str) {
    REFUSAL.with_borrow_mut(|refusal| {
        refusal.get_or_insert_with(|| why.to_owned());
    });
}

/// The first such refusal since the last call.
pub(super) fn take_refusal() -> Option<String> {
    REFUSAL.take()
}

//! Using every core on large maps, and no thread at all on small ones.

use std::cmp::Ordering;

use rayon::prelude::*;

/// Below this many items, waking another thread costs more than it saves.
pub(crate) const WORTHWHILE: usize = 4096;

pub(crate) fn join<A: Send, B: Send>(
    size: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if size < WORTHWHILE {
        (a(), b())
    } else {
        rayon::join(a, b)
    }
}

/// What `make` gives for each number below `count`, in order.
pub(crate) fn map<T: Send>(count: u32, make: impl Fn(u32) -> T + Send + Sync) -> Vec<T> {
    if (count as usize) < WORTHWHILE {
        (0..count).map(make).collect()
    } else {
        (0..count).into_par_iter().map(make).collect()
    }
}

/// `compare` must never call two different items equal, or the result would depend on the threads.
pub(crate) fn sort_by<T: Send>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering + Sync) {
    if items.len() < WORTHWHILE {
        items.sort_unstable_by(compare);
    } else {
        items.par_sort_unstable_by(compare);
    }
}

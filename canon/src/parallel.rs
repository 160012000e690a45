//! Using every core on large maps, and no thread at all on small ones.

use std::cmp::Ordering;
use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;

/// Below this many items, waking another thread costs more than it saves.
pub(crate) const WORTHWHILE: usize = 4096;
/// How many items are rendered as one piece of work.
const CHUNK: usize = 256;
/// How many chunks are rendered while the last ones are being written.
const BATCH: usize = 16;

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

/// Changes each item. `size` measures the work for all of them.
#[cfg(feature = "rdf")]
pub(crate) fn for_each<T: Send>(
    size: usize,
    items: &mut [T],
    change: impl Fn(&mut T) + Send + Sync,
) {
    if size < WORTHWHILE {
        items.iter_mut().for_each(change);
    } else {
        items.par_iter_mut().for_each(change);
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

/// Writes the items below `count` in order. `render` gives the bytes of a range of them, and is
/// handed a used buffer to clear and fill.
pub(crate) fn write(
    count: usize,
    render: impl Fn(Range<usize>, Vec<u8>) -> Vec<u8> + Sync,
    out: &mut dyn Write,
) -> io::Result<()> {
    if count < WORTHWHILE {
        return out.write_all(&render(0..count, Vec::new()));
    }
    let (mut ready, mut next) = (vec![Vec::new(); BATCH], vec![Vec::new(); BATCH]);
    for start in (0..count).step_by(CHUNK * BATCH) {
        let render_chunk = |(chunk, buffer): (usize, &mut Vec<u8>)| {
            let start = count.min(start + chunk * CHUNK);
            *buffer = render(start..count.min(start + CHUNK), std::mem::take(buffer));
        };
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| next.par_iter_mut().enumerate().for_each(render_chunk));
            ready.iter().try_for_each(|chunk| out.write_all(chunk))
        })?;
        std::mem::swap(&mut ready, &mut next);
    }
    ready.iter().try_for_each(|chunk| out.write_all(chunk))
}

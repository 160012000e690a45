//! Overlapping the first stage of reading a large document with the rest.

use std::sync::mpsc::{channel, sync_channel};
use std::thread;

use super::fault::Result;
use super::limits::Limits;

/// Below this many bytes, a thread costs more than it saves.
const WORTHWHILE: usize = 256 << 10;
/// How many batches may wait.
const QUEUE: usize = 8;
/// How many statements or objects make a batch.
const BATCH: usize = 512;

/// Gives `consume` the `batches` made from a document of `size` bytes, in order. For a large
/// document another thread makes them, unless rayon has been told to use only one or the system
/// has no room for it.
pub(crate) fn run_ahead<B: Send, T>(
    size: usize,
    limits: Limits,
    mut batches: impl Iterator<Item = B> + Send,
    consume: impl FnOnce(&mut dyn Iterator<Item = B>) -> T,
) -> T {
    if size < WORTHWHILE || rayon::current_num_threads() == 1 {
        return consume(&mut batches);
    }
    let (sender, receiver) = sync_channel(QUEUE);
    let overlapped = thread::scope(|scope| {
        let batches = &mut batches;
        // Sending fails once the consumer has stopped, which ends the thread.
        let make = move || batches.try_for_each(|batch| sender.send(batch).ok());
        let thread = thread::Builder::new().stack_size(limits.stack_size());
        match thread.spawn_scoped(scope, make) {
            Ok(_) => Ok(consume(&mut receiver.into_iter())),
            Err(_) => Err(consume),
        }
    });
    overlapped.unwrap_or_else(|consume| consume(&mut batches))
}

/// Calls `consume` on each of the `items` that are parsed from a document of `size` bytes, up to
/// the first fault of either.
pub fn for_each_ahead<T: Send>(
    size: usize,
    limits: Limits,
    mut items: impl Iterator<Item = Result<T>> + Send,
    mut consume: impl FnMut(&mut T) -> Result<()>,
) -> Result<()> {
    // Used batches go back to be dropped: allocators are slow to free what another thread made.
    let (used, returned) = channel::<Vec<T>>();
    let mut is_done = false;
    let batches = std::iter::from_fn(move || {
        if is_done {
            return None;
        }
        let mut batch = returned.try_recv().unwrap_or_default();
        batch.clear();
        let mut items = items.by_ref().take(BATCH);
        let outcome = items.try_for_each(|item| item.map(|item| batch.push(item)));
        is_done = batch.len() < BATCH;
        Some((batch, outcome))
    });
    run_ahead(size, limits, batches, |batches| {
        for (mut batch, outcome) in batches {
            batch.iter_mut().try_for_each(&mut consume)?;
            outcome?;
            let _ = used.send(batch);
        }
        Ok(())
    })
}

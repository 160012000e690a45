//! Overlapping the first stage of reading a large document with the rest.

use std::sync::mpsc::sync_channel;

/// Below this many bytes, a thread costs more than it saves.
const WORTHWHILE: usize = 256 << 10;
/// How many batches may wait.
const QUEUE: usize = 8;

/// Gives `consume` the `batches` made from a document of `size` bytes, in order. For a large
/// document another thread makes them, unless rayon has been told to use only one.
pub(super) fn run_ahead<B: Send, T>(
    size: usize,
    mut batches: impl Iterator<Item = B> + Send,
    consume: impl FnOnce(&mut dyn Iterator<Item = B>) -> T,
) -> T {
    if size < WORTHWHILE || rayon::current_num_threads() == 1 {
        return consume(&mut batches);
    }
    let (sender, receiver) = sync_channel(QUEUE);
    std::thread::scope(|scope| {
        // Sending fails once the consumer has stopped, which ends the thread.
        scope.spawn(move || batches.try_for_each(|batch| sender.send(batch).ok()));
        consume(&mut receiver.into_iter())
    })
}

//! The order in which an engine is asked: in parallel where it can be, with fixtures loaded first.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::engine::{Engine, Unavailable};
use crate::record::RunSpec;
use base::Digest;
use model::{Answer, Question, Response};
use suite::{Case, Suite};

pub type Job<'a> = (&'a Suite, &'a Case);

/// Puts a question to the engine, or says in its place why that cannot be done.
pub type Ask<'a> = &'a dyn Fn(&Question<'_>) -> Answer;

/// Workers get as much stack as a main thread, since engines in process run on the workers.
const STACK: usize = 8 << 20;

/// Calls `work` for each case while the engine holds the case's fixture, on up to `threads`
/// threads, and gives the results in the order of the cases. Once `is_stopped`, no more is asked.
pub fn each<'a, T: Send>(
    engine: &dyn Engine,
    jobs: &[Job<'a>],
    threads: usize,
    is_stopped: &(dyn Fn() -> bool + Sync),
    work: impl Fn(&'a Suite, &'a Case, Ask<'_>) -> T + Sync,
) -> Vec<T> {
    let mut results = Vec::with_capacity(jobs.len());
    for batch in batches(jobs) {
        let loaded = if is_stopped() {
            Ok(())
        } else {
            load_fixture(engine, jobs[batch[0]].1)
        };
        let ask = |question: &Question<'_>| match &loaded {
            _ if is_stopped() => Response::Interrupted.into(),
            Ok(()) => engine.ask(question),
            Err(response) => response.clone().into(),
        };
        results.extend(in_parallel(&batch, threads, |index| {
            let (suite, case) = jobs[index];
            work(suite, case, &ask)
        }));
    }
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// The positions of `jobs` in an order that depends on the seed, the round and their ids alone.
///
/// In the order of the ids, an engine could tell valid cases from invalid ones without reading any.
pub(super) fn shuffled(jobs: &[Job<'_>], spec: &RunSpec, round: usize) -> Vec<usize> {
    let seed = format!("{} {round}", spec.seed());
    let mut positions = Vec::from_iter(0..jobs.len());
    positions
        .sort_by_cached_key(|&at| Digest::of(format!("{seed}\n{}", jobs[at].1.id)).to_string());
    positions
}

/// Groups the cases that can run at once on one load. A case that changes data is alone.
fn batches(jobs: &[Job<'_>]) -> impl Iterator<Item = Vec<usize>> {
    let mut batches = BTreeMap::<_, Vec<_>>::new();
    for (index, (suite, case)) in jobs.iter().enumerate() {
        let fixture = case.fixture.as_ref().map(|file| (&suite.id, &file.name));
        batches
            .entry((fixture, case.mutates.then_some(index)))
            .or_default()
            .push(index);
    }
    batches.into_values()
}

fn load_fixture(engine: &dyn Engine, case: &Case) -> Result<(), Response> {
    let Some(fixture) = &case.fixture else {
        return Ok(());
    };
    let content = fixture.load().map_err(|error| Response::BrokenCase {
        message: error.to_string(),
    })?;
    (engine.load_fixture(&fixture.name, &content))
        .map_err(|Unavailable(cause)| Response::Unavailable { cause })
}

/// This starts threads of its own, since they mostly wait for an engine, and rayon's pool is for
/// the work that the reference engine hands out.
fn in_parallel<T: Send>(
    indices: &[usize],
    threads: usize,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<(usize, T)> {
    // A caller in rayon's pool works alone: if all of the pool waited for helpers, nobody would be
    // left to do what those helpers hand out.
    let threads = rayon::current_thread_index().map_or(threads, |_| 1);
    let next = AtomicUsize::new(0);
    let worker = || {
        let taken = std::iter::from_fn(|| indices.get(next.fetch_add(1, Ordering::Relaxed)));
        taken.map(|&index| (index, work(index))).collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        // If the system gives fewer threads than were asked for, those do all the work.
        let spawn = |_| {
            thread::Builder::new()
                .stack_size(STACK)
                .spawn_scoped(scope, worker)
                .ok()
        };
        let helpers: Vec<_> = (1..threads.min(indices.len())).map_while(spawn).collect();
        let mut results = worker();
        for helper in helpers {
            results.extend(
                helper
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    })
}

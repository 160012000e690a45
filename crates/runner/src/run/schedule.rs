//! The order in which an engine is asked: in parallel where it can be, with fixtures loaded first.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::trial::{self, Prepared};
use crate::engine::{Engine, Pipeline, Unavailable};
use crate::record::{Row, RunSpec};
use base::{Digest, lock};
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
    let results = Mutex::new(BTreeMap::new());
    share_out(engine, jobs, threads, is_stopped, &|batch| {
        let ask =
            |question: &Question<'_>| batch.obstacle().unwrap_or_else(|| engine.ask(question));
        while let Some(index) = batch.next() {
            let (suite, case) = jobs[index];
            let result = work(suite, case, &ask);
            lock(&results).insert(index, result);
        }
    });
    let results = std::mem::take(&mut *lock(&results));
    results.into_values().collect()
}

/// Like [`each`], but the work is to judge each case, so an engine with a pipeline can work ahead.
/// `take` gets each row with the position of its case.
pub(super) fn judge_each(
    engine: &dyn Engine,
    jobs: &[Job<'_>],
    threads: usize,
    is_stopped: &(dyn Fn() -> bool + Sync),
    may_work_ahead: bool,
    take: &(dyn Fn(usize, Row) + Sync),
) {
    share_out(engine, jobs, threads, is_stopped, &|batch| {
        if let Some(mut pipeline) = engine.pipeline().filter(|_| may_work_ahead) {
            feed(&mut *pipeline, jobs, batch, take);
        }
        let ask =
            |question: &Question<'_>| batch.obstacle().unwrap_or_else(|| engine.ask(question));
        while let Some(index) = batch.next() {
            let (suite, case) = jobs[index];
            take(index, trial::judge(suite, case, &ask));
        }
    });
}

/// Keeps a pipeline full, until the cases run out or no more may be asked.
fn feed(
    pipeline: &mut dyn Pipeline,
    jobs: &[Job<'_>],
    batch: &Batch<'_>,
    take: &dyn Fn(usize, Row),
) {
    let mut open = VecDeque::new();
    loop {
        while pipeline.has_room()
            && batch.obstacle().is_none()
            && let Some(index) = batch.next()
        {
            let (suite, case) = jobs[index];
            match Prepared::new(suite, case) {
                Ok(prepared) => {
                    pipeline.announce(&prepared.question());
                    open.push_back((index, prepared));
                }
                Err(error) => take(index, trial::broken(case, &error)),
            }
        }
        let Some((index, prepared)) = open.pop_front() else {
            return;
        };
        let (answer, duration) = pipeline.ask(&prepared.question());
        take(index, prepared.into_row(answer, duration));
    }
}

/// Cases that can run at once on one load. Several threads take them in turn.
struct Batch<'a> {
    indices: Vec<usize>,
    taken: AtomicUsize,
    loaded: Result<(), Response>,
    is_stopped: &'a (dyn Fn() -> bool + Sync),
}

impl Batch<'_> {
    /// The position among all the jobs of a case that no thread has taken yet.
    fn next(&self) -> Option<usize> {
        let next = self.taken.fetch_add(1, Ordering::Relaxed);
        self.indices.get(next).copied()
    }

    /// What stands for the engine's answer, if it is not to be asked.
    fn obstacle(&self) -> Option<Answer> {
        match &self.loaded {
            _ if (self.is_stopped)() => Some(Response::Interrupted.into()),
            Ok(()) => None,
            Err(response) => Some(response.clone().into()),
        }
    }
}

/// Loads the fixture of each batch in turn, and calls `work` with it on up to `threads` threads.
fn share_out(
    engine: &dyn Engine,
    jobs: &[Job<'_>],
    threads: usize,
    is_stopped: &(dyn Fn() -> bool + Sync),
    work: &(dyn Fn(&Batch<'_>) + Sync),
) {
    for indices in batches(jobs) {
        let loaded = if is_stopped() {
            Ok(())
        } else {
            load_fixture(engine, jobs[indices[0]].1)
        };
        let batch = Batch {
            indices,
            taken: AtomicUsize::new(0),
            loaded,
            is_stopped,
        };
        in_parallel(threads.min(batch.indices.len()), || work(&batch));
    }
}

/// The positions of `jobs` in an order that depends on the seed, the round and their ids alone.
///
/// In the order of the ids, an engine could tell valid cases from invalid ones without reading any.
pub(super) fn shuffled(jobs: &[Job<'_>], spec: &RunSpec, round: usize) -> Vec<usize> {
    let seed = format!("{} {round}", spec.seed());
    let mut positions = Vec::from_iter(0..jobs.len());
    positions.sort_by_cached_key(|&at| Digest::of([&seed, "\n", &jobs[at].1.id].concat()));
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
fn in_parallel(threads: usize, work: impl Fn() + Sync) {
    // A caller in rayon's pool works alone: if all of the pool waited for helpers, nobody would be
    // left to do what those helpers hand out.
    let threads = rayon::current_thread_index().map_or(threads, |_| 1);
    thread::scope(|scope| {
        // If the system gives fewer threads than were asked for, those do all the work.
        let spawn = |_| {
            thread::Builder::new()
                .stack_size(STACK)
                .spawn_scoped(scope, &work)
                .ok()
        };
        let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
        work();
        for helper in helpers {
            if let Err(panic) = helper.join() {
                std::panic::resume_unwind(panic);
            }
        }
    });
}

//! One run at a time, since two would share an engine's port or database, and a short line behind it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use serde::Serialize;
use tokio::sync::OwnedMutexGuard;

use super::Refusal;
use base::{Cancel, lock};

const MOST_RUNS: usize = 8;

type Runs = Arc<Mutex<BTreeMap<u64, (Work, Cancel)>>>;

/// What the engines are given in a run.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Work {
    Tests,
    Document,
}

#[derive(Default)]
pub(super) struct Queue {
    runs: Runs,
    last_number: AtomicU64,
    turn: Arc<tokio::sync::Mutex<()>>,
}

/// A client's place. It is dropped when the client goes away, which cancels the run.
pub(super) struct Ticket {
    pub number: u64,
    pub cancel: Cancel,
    runs: Runs,
}

/// The work holds this until its engines have ended, whether or not the client is still there.
pub(super) type Turn = OwnedMutexGuard<()>;

impl Queue {
    pub(super) async fn wait(&self, work: Work) -> Result<(Ticket, Turn), Refusal> {
        let ticket = Ticket {
            number: self.last_number.fetch_add(1, Ordering::Relaxed) + 1,
            cancel: Cancel::default(),
            runs: Arc::clone(&self.runs),
        };
        if lock(&self.runs).len() >= MOST_RUNS {
            let why = format!("{MOST_RUNS} runs are under way or waiting; try again later");
            return Err(Refusal(StatusCode::TOO_MANY_REQUESTS, why));
        }
        lock(&self.runs).insert(ticket.number, (work, ticket.cancel.clone()));
        Ok((ticket, Arc::clone(&self.turn).lock_owned().await))
    }

    /// The run that is under way, and then those that wait, each with its number.
    pub(super) fn runs(&self) -> Vec<(u64, Work)> {
        let runs = lock(&self.runs);
        runs.iter().map(|(number, run)| (*number, run.0)).collect()
    }

    /// Whether there was such a run.
    pub(super) fn stop(&self, number: u64) -> bool {
        let runs = lock(&self.runs);
        let run = runs.get(&number);
        run.inspect(|(_, cancel)| cancel.request()).is_some()
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.cancel.request();
        lock(&self.runs).remove(&self.number);
    }
}

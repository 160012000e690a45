//! One run at a time, since two would share an engine's port or database, and a short line behind it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use tokio::sync::OwnedMutexGuard;

use super::Refusal;
use base::{Cancel, lock};

const MOST_RUNS: usize = 8;

type Runs = Arc<Mutex<HashMap<u64, Cancel>>>;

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
    pub(super) async fn wait(&self) -> Result<(Ticket, Turn), Refusal> {
        let ticket = Ticket {
            number: self.last_number.fetch_add(1, Ordering::Relaxed) + 1,
            cancel: Cancel::default(),
            runs: Arc::clone(&self.runs),
        };
        if lock(&self.runs).len() >= MOST_RUNS {
            let why = format!("{MOST_RUNS} runs are under way or waiting; try again later");
            return Err(Refusal(StatusCode::TOO_MANY_REQUESTS, why));
        }
        lock(&self.runs).insert(ticket.number, ticket.cancel.clone());
        Ok((ticket, Arc::clone(&self.turn).lock_owned().await))
    }

    /// Whether there was such a run.
    pub(super) fn stop(&self, number: u64) -> bool {
        lock(&self.runs).get(&number).map(Cancel::request).is_some()
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.cancel.request();
        lock(&self.runs).remove(&self.number);
    }
}

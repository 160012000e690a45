//! Waiting that ends when the time is up or the run is cancelled.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use base::Cancel;
use model::Response;

const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub(super) struct Deadline<'a> {
    start: Instant,
    allowed: Duration,
    cancel: Option<&'a Cancel>,
}

/// Why the waiting ended without a result.
#[derive(Debug, Clone, Copy)]
pub(super) enum Stopped {
    TimedOut(Duration),
    Interrupted,
}

impl<'a> Deadline<'a> {
    /// A deadline that ignores cancellation, as cleaning up must.
    pub(super) fn after(allowed: Duration) -> Self {
        Self {
            start: Instant::now(),
            allowed,
            cancel: None,
        }
    }

    pub(super) fn counted_from(self, start: Instant) -> Self {
        Self { start, ..self }
    }

    pub(super) fn or_on(self, cancel: &'a Cancel) -> Self {
        Self {
            cancel: Some(cancel),
            ..self
        }
    }

    /// Repeats `attempt` until it gives something. It is told how long it may block.
    pub(super) fn poll<T>(
        self,
        mut attempt: impl FnMut(Duration) -> Option<T>,
    ) -> Result<T, Stopped> {
        let mut pause = SHORTEST_PAUSE;
        loop {
            if self.cancel.is_some_and(Cancel::is_requested) {
                return Err(Stopped::Interrupted);
            }
            if let Some(result) = attempt(pause) {
                return Ok(result);
            }
            if self.start.elapsed() >= self.allowed {
                return Err(Stopped::TimedOut(self.allowed));
            }
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    /// The next message, or `None` if the sender has gone or `has_died` says so meanwhile.
    pub(super) fn receive<T>(
        self,
        messages: &Receiver<T>,
        mut has_died: impl FnMut() -> bool,
    ) -> Result<Option<T>, Stopped> {
        self.poll(|_| match messages.recv_timeout(LONGEST_PAUSE) {
            Ok(message) => Some(Some(message)),
            Err(RecvTimeoutError::Disconnected) => Some(None),
            // Its last message may still be on the way.
            Err(RecvTimeoutError::Timeout) => {
                has_died().then(|| messages.recv_timeout(LONGEST_PAUSE * 25).ok())
            }
        })
    }
}

impl Stopped {
    /// Follows the name of what was waited for.
    pub(super) fn describe(self) -> String {
        match self {
            Self::TimedOut(after) => format!("did not come within {} s", after.as_secs_f64()),
            Self::Interrupted => "was not waited for, since the run was interrupted".to_owned(),
        }
    }
}

impl From<Stopped> for Response {
    fn from(stopped: Stopped) -> Self {
        match stopped {
            Stopped::TimedOut(after) => Self::TimedOut { after },
            Stopped::Interrupted => Self::Interrupted,
        }
    }
}

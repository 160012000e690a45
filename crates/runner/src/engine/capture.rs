//! What comes out of a pipe, collected in the background.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;
use std::{mem, thread};

use base::lock;

/// A stack trace has its cause at the start (Java) or at the end (Python), so both are kept.
const LOG_HEAD: usize = 4 << 10;
const LOG_TAIL: usize = 4 << 10;

/// How long a pipe may stay open after its process group has been killed.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(super) struct Capture(Arc<(Mutex<Collected>, Condvar)>);

#[derive(Default)]
struct Collected {
    head_limit: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: usize,
    open_pipes: usize,
}

impl Capture {
    /// Keeps only the start and the end.
    pub(super) fn log() -> Self {
        Self::with_head(LOG_HEAD)
    }

    /// Keeps everything, so the caller bounds the pipe.
    pub(super) fn unbounded() -> Self {
        Self::with_head(usize::MAX)
    }

    pub(super) fn follow(&self, mut pipe: impl Read + Send + 'static) {
        self.lock().open_pipes += 1;
        let mut capture = self.clone();
        thread::spawn(move || {
            // A pipe that fails has ended.
            let _ = io::copy(&mut pipe, &mut capture);
            capture.lock().open_pipes -= 1;
            capture.0.1.notify_all();
        });
    }

    pub(super) fn len(&self) -> usize {
        self.lock().head.len()
    }

    pub(super) fn is_closed(&self) -> bool {
        self.lock().open_pipes == 0
    }

    pub(super) fn wait_closed(&self, patience: Duration) {
        drop(
            self.0
                .1
                .wait_timeout_while(self.lock(), patience, |state| state.open_pipes > 0),
        );
    }

    /// Waits for what a process that has ended left in the pipe.
    pub(super) fn drain(&self) {
        self.wait_closed(GRACE);
    }

    /// Takes what has arrived since the last call.
    pub(super) fn take(&self) -> Vec<u8> {
        let mut state = self.lock();
        let mut bytes = mem::take(&mut state.head);
        if state.dropped > 0 {
            bytes.extend(format!("\n[{} bytes left out]\n", mem::take(&mut state.dropped)).bytes());
        }
        bytes.extend(state.tail.drain(..));
        bytes
    }

    pub(super) fn take_text(&self) -> String {
        String::from_utf8_lossy(&self.take()).into_owned()
    }

    fn with_head(head_limit: usize) -> Self {
        let state = Collected {
            head_limit,
            ..Collected::default()
        };
        Self(Arc::new((Mutex::new(state), Condvar::new())))
    }

    fn lock(&self) -> MutexGuard<'_, Collected> {
        lock(&self.0.0)
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut state = self.lock();
        let (head, tail) = bytes.split_at(bytes.len().min(state.head_limit - state.head.len()));
        state.head.extend(head);
        state.tail.extend(tail);
        let excess = state.tail.len().saturating_sub(LOG_TAIL);
        state.tail.drain(..excess);
        state.dropped += excess;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_keeps_its_start_and_its_end() {
        let mut log = Capture::log();
        write!(log, "first{}last", "x".repeat(1 << 20)).unwrap();
        let text = log.take_text();
        assert!(text.starts_with("first") && text.ends_with("last"));
        assert!(text.contains("bytes left out") && text.len() < 9 << 10);
        assert_eq!(log.take_text(), "");
    }
}

//! What comes out of a pipe, collected in the background.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;
use std::{mem, thread};

use super::wire::{MARK_START, marked_id};
use base::lock;

/// A stack trace has its cause at the start (Java) or at the end (Python), so both are kept.
const LOG_HEAD: usize = 4 << 10;
const LOG_TAIL: usize = 4 << 10;

/// How long a pipe may stay open after its process group has been killed.
const GRACE: Duration = Duration::from_secs(2);

/// A mark is the line with which an `inline` engine ends a case's log. This is how long it may lag
/// behind its answer. If it does not come, the kit waits for no more marks from that process.
const MARK_PATIENCE: Duration = Duration::from_secs(1);
const LONGEST_MARK: usize = 32;
/// No engine has reason to be this many marks ahead, so further ones are kept as text.
const MOST_MARKED: usize = 1000;

#[derive(Clone)]
pub(super) struct Capture(Arc<(Mutex<Collected>, Condvar)>);

#[derive(Default)]
struct Collected {
    head_limit: usize,
    head: Vec<u8>,
    tail: VecDeque<u8>,
    dropped: usize,
    open_pipes: usize,
    /// The logs that a mark has ended, each with the id of its request.
    marked: VecDeque<(u64, Vec<u8>)>,
    /// The last bytes, if they may be the start of a mark.
    undecided: Vec<u8>,
    looks_for_marks: bool,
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
        let undecided = mem::take(&mut state.undecided);
        state.append(&undecided);
        state.take()
    }

    /// From now on, marks divide the log among the requests.
    pub(super) fn look_for_marks(&self) {
        self.lock().looks_for_marks = true;
    }

    /// Waits for the mark of a request that has been answered, and says whether it came.
    pub(super) fn wait_for_mark(&self, id: u64) -> bool {
        let has_mark = |state: &Collected| state.marked.iter().any(|it| it.0 == id);
        let is_open = |state: &mut Collected| !has_mark(state) && state.open_pipes > 0;
        let waited = (self.0.1).wait_timeout_while(self.lock(), MARK_PATIENCE, is_open);
        waited.is_ok_and(|(state, _)| has_mark(&state))
    }

    /// Takes the log up to the mark of a request, or all of it if there is no such mark.
    pub(super) fn take_through(&self, id: u64) -> String {
        let mut state = self.lock();
        let mut log = Vec::new();
        loop {
            let Some((marked, part)) = state.marked.pop_front() else {
                drop(state);
                log.extend(self.take());
                break;
            };
            log.extend(part);
            if marked == id {
                break;
            }
        }
        String::from_utf8_lossy(&log).into_owned()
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

impl Collected {
    fn append(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(self.head_limit - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(LOG_TAIL);
        self.tail.drain(..excess);
        self.dropped += excess;
    }

    fn append_with_marks(&mut self, bytes: &[u8]) {
        let bytes = [&mem::take(&mut self.undecided), bytes].concat();
        let mut rest = &bytes[..];
        while let Some(start) = memchr::memchr(MARK_START, rest) {
            self.append(&rest[..start]);
            rest = &rest[start..];
            let end = memchr::memchr(b'\n', &rest[..rest.len().min(LONGEST_MARK)]);
            if end.is_none() && rest.len() < LONGEST_MARK {
                self.undecided = rest.to_vec();
                return;
            }
            match end.and_then(|end| Some((marked_id(&rest[..end])?, end))) {
                Some((id, end)) if self.marked.len() < MOST_MARKED => {
                    let log = self.take();
                    self.marked.push_back((id, log));
                    rest = &rest[end + 1..];
                }
                _ => {
                    self.append(&[MARK_START]);
                    rest = &rest[1..];
                }
            }
        }
        self.append(rest);
    }

    fn take(&mut self) -> Vec<u8> {
        let mut bytes = mem::take(&mut self.head);
        if self.dropped > 0 {
            bytes.extend(format!("\n[{} bytes left out]\n", mem::take(&mut self.dropped)).bytes());
        }
        bytes.extend(self.tail.drain(..));
        bytes
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut state = self.lock();
        if state.looks_for_marks {
            state.append_with_marks(bytes);
            drop(state);
            self.0.1.notify_all();
        } else {
            state.append(bytes);
        }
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

    #[test]
    fn marks_divide_a_log_wherever_the_pipe_cuts_it() {
        let written = b"one\x1ecxtm 1\n\x1ecxtm 2\r\n\x1ea\x1ecxtm x\n\x1e\x1ecxtm 3\nlast\x1ecx";
        for size in 1..written.len() {
            let mut log = Capture::log();
            log.look_for_marks();
            for piece in written.chunks(size) {
                log.write_all(piece).unwrap();
            }
            assert!(log.wait_for_mark(3) && !log.wait_for_mark(4));
            assert_eq!(
                [1, 2, 3, 4].map(|id| log.take_through(id)),
                ["one", "", "\x1ea\x1ecxtm x\n\x1e", "last\x1ecx"]
            );
        }
    }
}

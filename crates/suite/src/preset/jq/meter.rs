//! The limits on a program, which may loop, recurse or grow without end.
//!
//! jaq has no way to stop a program, and a program can catch any error. So a limit ends the run by
//! unwinding to [`guard`]. The counts belong to the thread, since jaq's operators take no context.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

/// The steps that a program may take on each file, and the more for each byte that it reads.
const STEPS_PER_FILE: u64 = 20_000_000;
const STEPS_PER_BYTE: u64 = 200;
/// A regular expression does not tell how much work it does, so its limit is one of time.
const SEARCH_TIME_PER_FILE: Duration = Duration::from_secs(20);
const SEARCH_TIME_PER_BYTE: Duration = Duration::from_micros(5);
/// Copying or searching this many bytes counts as one step.
const BYTES_PER_STEP: usize = 256;
/// The bytes in all the values that exist at one time, and in the cases made so far.
const MEMORY: usize = 1 << 30;
pub(super) const DEEPEST_VALUE: u32 = 1000;
const LARGEST_INTEGER_BITS: u64 = 16 << 10;
/// Calls may take half of the stack. The rest is for working on deep values, and for unwinding.
const STACK: usize = 256 << 20;
const UNFINISHED_CALLS: usize = 500_000;

thread_local! {
    static STEPS_LEFT: Cell<u64> = const { Cell::new(u64::MAX) };
    static SEARCH_TIME_LEFT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static MEMORY_IN_USE: Cell<usize> = const { Cell::new(0) };
}

/// Why a program was stopped.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub(super) enum Stop {
    #[error(
        "the program was stopped at the limit of {} million steps for a file, and {STEPS_PER_BYTE} more for each byte read; does it loop without end?",
        STEPS_PER_FILE / 1_000_000
    )]
    Steps,
    #[error("the program was stopped at the limit of {} GiB of values and cases", MEMORY >> 30)]
    Memory,
    #[error("the program was stopped at the limit of {DEEPEST_VALUE} levels in a value")]
    Depth,
    #[error("the program was stopped at the limit of {LARGEST_INTEGER_BITS} bits in an integer")]
    Integer,
    #[error("the program was stopped at the limit on nested calls; does it recurse without end?")]
    Recursion,
    #[error(
        "the program was stopped at the limit on the work of regular expressions; does one try the same text over and over?"
    )]
    Search,
    #[error("the program was stopped by a fault in jq's interpreter")]
    Fault,
}

/// Memory that counts as in use until this is dropped.
#[derive(Default)]
pub(super) struct Lease(usize);

/// Runs `work` on a stack of its own, so that the limit on recursion is the same on every thread.
pub(super) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(STACK, work)
}

/// Does the work on one file, unless a limit stops it. This must run inside [`with_stack`].
pub(super) fn guard<T>(work: impl FnOnce() -> T) -> Result<T, Stop> {
    STEPS_LEFT.set(STEPS_PER_FILE);
    SEARCH_TIME_LEFT.set(SEARCH_TIME_PER_FILE);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    STEPS_LEFT.set(u64::MAX);
    outcome.map_err(|cause| cause.downcast().map_or(Stop::Fault, |stop| *stop))
}

/// Allows for the work on a file of this size.
pub(super) fn earn(bytes: usize) {
    let earned = (bytes as u64).saturating_mul(STEPS_PER_BYTE);
    STEPS_LEFT.set(STEPS_LEFT.get().saturating_add(earned));
    let time = SEARCH_TIME_PER_BYTE.mul_f64(bytes as f64);
    SEARCH_TIME_LEFT.set(SEARCH_TIME_LEFT.get() + time);
}

pub(super) fn search_time_left() -> Duration {
    SEARCH_TIME_LEFT.get()
}

pub(super) fn spend_on_search(time: Duration) {
    match SEARCH_TIME_LEFT.get().checked_sub(time) {
        Some(left) => SEARCH_TIME_LEFT.set(left),
        None => stop(Stop::Search),
    }
}

#[inline]
pub(super) fn spend(steps: usize) {
    match STEPS_LEFT.get().checked_sub(steps as u64) {
        Some(left) => STEPS_LEFT.set(left),
        None => stop(Stop::Steps),
    }
}

#[inline]
pub(super) fn spend_on_bytes(bytes: usize) {
    spend(1 + bytes / BYTES_PER_STEP);
}

/// Counts one step of the interpreter, which has this many calls to come back to.
#[inline]
pub(super) fn step(unfinished_calls: usize) {
    spend(1);
    let is_deep = stacker::remaining_stack().is_some_and(|left| left < STACK / 2);
    if is_deep || unfinished_calls > UNFINISHED_CALLS {
        stop(Stop::Recursion);
    }
}

/// Stops the program before it asks for more memory than it may have.
pub(super) fn foresee(bytes: usize) {
    if MEMORY_IN_USE.get().saturating_add(bytes) > MEMORY {
        stop(Stop::Memory);
    }
}

pub(super) fn check_depth(depth: u32) {
    if depth > DEEPEST_VALUE {
        stop(Stop::Depth);
    }
}

pub(super) fn spend_on_integer(bits: u64) {
    if bits > LARGEST_INTEGER_BITS {
        stop(Stop::Integer);
    }
    spend(bits as usize / 32);
}

#[cold]
pub(super) fn stop(why: Stop) -> ! {
    // Unlike `panic!`, this prints nothing.
    panic::resume_unwind(Box::new(why))
}

impl Lease {
    pub(super) fn of(bytes: usize) -> Self {
        let mut lease = Self(0);
        lease.grow(bytes);
        lease
    }

    pub(super) fn grow(&mut self, bytes: usize) {
        foresee(bytes);
        MEMORY_IN_USE.set(MEMORY_IN_USE.get() + bytes);
        self.0 += bytes;
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        MEMORY_IN_USE.set(MEMORY_IN_USE.get() - self.0);
    }
}

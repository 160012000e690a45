//! What every other module may use: files, text, diagnostics, digests and limits.

pub(crate) mod ahead;
pub(crate) mod byte_diff;
mod cancel;
pub(crate) mod chars;
pub(crate) mod decode;
mod diagnostic;
mod digest;
pub(crate) mod fault;
pub(crate) mod files;
pub(crate) mod json_pointer;
pub(crate) mod limits;
mod outputs;
pub(crate) mod text;
pub(crate) mod toml_file;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use cancel::{Cancel, Interrupted};
pub use diagnostic::{Diagnostic, ReadError, Reason};
pub(crate) use digest::Digest;
pub use limits::Limits;
pub(crate) use outputs::Outputs;

/// Locks a mutex even if a thread panicked while holding it, since a panic fails only one case.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

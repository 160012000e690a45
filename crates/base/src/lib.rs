//! What every other crate may use: files, text, diagnostics, digests, limits and the XML reader.
//!
//! Use it through the crate `cxtm`: nothing here is promised.

#![allow(missing_docs, reason = "only the kit's other crates use this one")]
#![cfg_attr(not(feature = "documents"), allow(dead_code, unused_imports))]

#[cfg(feature = "documents")]
pub mod ahead;
pub mod byte_diff;
mod cancel;
pub mod chars;
#[cfg(feature = "documents")]
pub mod decode;
mod diagnostic;
mod digest;
pub mod fault;
pub mod files;
pub mod json_pointer;
pub mod limits;
mod outputs;
pub mod text;
pub mod toml_file;
#[cfg(feature = "documents")]
pub mod xml;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use cancel::{Cancel, Interrupted};
pub use diagnostic::{Diagnostic, ReadError, Reason};
pub use digest::Digest;
pub use limits::Limits;
pub use outputs::Outputs;

/// Locks a mutex even if a thread panicked while holding it, since a panic fails only one case.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Asking a run to stop early.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A flag that its clones share. Each run has its own, so stopping one leaves the others going.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Fails once a stop is requested, for work that ends as it would on any other error.
    pub fn check(&self) -> io::Result<()> {
        match self.is_requested() {
            // Not `ErrorKind::Interrupted`, which makes writers try again.
            true => Err(io::Error::other(Interrupted)),
            false => Ok(()),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

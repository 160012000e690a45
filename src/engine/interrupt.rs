//! Ctrl-C. Engines run in process groups of their own, so the terminal does not signal them.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A second Ctrl-C ends the program at once, but only after the children have had time to go.
const PATIENCE: Duration = Duration::from_secs(3);

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C and SIGTERM make every open question end as `Response::Interrupted`.
///
/// Only commands call this: a library must leave its host's signals alone.
pub(crate) fn watch() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler Ctrl-C still ends the run; only the reports are lost.
        let mut first = None;
        let _ = ctrlc::set_handler(move || {
            REQUESTED.store(true, Ordering::Relaxed);
            if first.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
                std::process::exit(130);
            }
        });
    });
}

pub(crate) fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

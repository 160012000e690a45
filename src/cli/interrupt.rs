//! Ctrl-C. Engines run in process groups of their own, so the terminal does not signal them.

use std::time::{Duration, Instant};

use crate::base::Cancel;

/// A second Ctrl-C ends the program at once, but only after the children have had time to go.
const PATIENCE: Duration = Duration::from_secs(3);

/// A flag that Ctrl-C and SIGTERM set from now on. A command calls this once.
pub(super) fn watch() -> Cancel {
    let cancel = Cancel::default();
    let (flag, mut first) = (cancel.clone(), None);
    // Without a handler Ctrl-C still ends the run; only the reports are lost.
    let _ = ctrlc::set_handler(move || {
        flag.request();
        if first.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            std::process::exit(130);
        }
    });
    cancel
}

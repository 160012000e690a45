//! Ctrl-C. Engines run in process groups of their own, so the terminal does not signal them.

use std::time::{Duration, Instant};

use base::Cancel;

/// A second Ctrl-C ends the program at once, but only after the children have had time to go.
const PATIENCE: Duration = Duration::from_secs(3);

/// A flag that Ctrl-C, SIGTERM, SIGHUP and SIGQUIT set from now on. A command calls this once.
pub(super) fn watch() -> Cancel {
    let cancel = Cancel::default();
    let (flag, mut first) = (cancel.clone(), None);
    // Without a handler Ctrl-C still ends the run; only the reports are lost.
    let _ = on_signal(move || {
        flag.request();
        if first.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            std::process::exit(130);
        }
    });
    cancel
}

/// A signal that the caller ignores, as `nohup` and a shell's background jobs do, stays ignored.
#[cfg(unix)]
fn on_signal(mut handle: impl FnMut() + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let ignored = ignored_signals().unwrap_or(0);
    let heeded = [SIGHUP, SIGINT, SIGQUIT, SIGTERM]
        .into_iter()
        .filter(|signal| ignored & (1 << (signal - 1)) == 0);
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    let listen = move || signals.forever().for_each(|_| handle());
    std::thread::Builder::new().spawn(listen).map(drop)
}

#[cfg(not(unix))]
use ctrlc::set_handler as on_signal;

/// A bit for each signal. Only Linux has a way to tell without `unsafe` code.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|it| it.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}

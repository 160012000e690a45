//! Showing how far a command has got.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use base::text::one_line;
use runner::run::Observer;

/// A spinner on standard error, if that is a terminal, which vanishes when dropped.
pub(super) fn spinner(phase: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{spinner} {msg} {elapsed}").expect("the template is valid");
    let spinner = ProgressBar::new_spinner()
        .with_style(style)
        .with_message(phase);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(200));
    }
    spinner
}

/// A bar for a run, which is drawn on standard error, and only if that is a terminal.
pub(super) struct Bar(ProgressBar);

pub(super) fn bar() -> Bar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
    Bar(ProgressBar::no_length().with_style(style.expect("the template is valid")))
}

impl Observer for Bar {
    fn planned(&self, rows: usize) {
        self.0.set_length(rows as u64);
    }

    fn engine_starts(&self, name: &str) {
        self.0.set_message(one_line(name).into_owned());
    }

    fn advanced(&self, cases: usize) {
        self.0.inc(cases as u64);
    }

    fn finished(&self) {
        self.0.finish_and_clear();
    }
}

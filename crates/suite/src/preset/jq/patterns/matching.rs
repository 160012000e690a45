//! Compiling a regular expression, and finding its matches within the meter's limits.

use std::iter;
use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Instant;

use fancy_regex::{Captures, Regex, RegexBuilder};

use crate::preset::jq::meter::{self, Lease, Stop};
use crate::preset::jq::value::{Error, Outcome};

/// A search cannot be interrupted. So one in a longer text, or one that goes back more often, is
/// made by a thread of its own, which can be left behind when the time is up.
const QUICK_TEXT: usize = 8 << 10;
const QUICK_BACKTRACKS: usize = 1_000_000;
/// This lets a thread that was left behind come to an end.
const MOST_BACKTRACKS: usize = 2_000_000_000;

pub(super) struct Pattern {
    quick: Regex,
    /// The same for a thread. Most patterns never need it, so `builder` makes it on first use.
    patient: OnceLock<Regex>,
    builder: RegexBuilder,
    names: Vec<Option<String>>,
    /// The flag `g`.
    finds_all: bool,
    /// The flag `n`.
    skips_empty: bool,
}

/// Where a match and its groups lie in the text.
pub(super) struct Groups {
    pub whole: Range<usize>,
    pub inner: Vec<Option<Range<usize>>>,
    _memory: Lease,
}

/// The same as a search gives it, with the whole match first.
type Ranges = Vec<Option<Range<usize>>>;

impl Pattern {
    pub(super) fn compile(pattern: &str, flags: &str) -> Outcome<Self> {
        let mut builder = RegexBuilder::new(pattern);
        builder.oniguruma_mode(true);
        for flag in flags.chars() {
            match flag {
                'g' | 'n' => &mut builder,
                'i' => builder.case_insensitive(true),
                'x' => builder.ignore_whitespace(true),
                'm' => builder.multi_line(true),
                's' => builder.dot_matches_new_line(true),
                'p' => builder.multi_line(true).dot_matches_new_line(true),
                _ => {
                    let message =
                        format!("there is no flag `{flag}`; there are g, i, x, n, m, s and p");
                    return Err(Error::str(message));
                }
            };
        }
        let started = Instant::now();
        let regex = builder.backtrack_limit(QUICK_BACKTRACKS).build();
        meter::spend_on_search(started.elapsed());
        let quick = regex
            .map_err(|error| Error::str(format_args!("in the regular expression: {error}")))?;
        builder.backtrack_limit(MOST_BACKTRACKS);
        let names = quick.capture_names().skip(1);
        Ok(Self {
            names: names.map(|name| name.map(str::to_owned)).collect(),
            quick,
            patient: OnceLock::new(),
            builder,
            finds_all: flags.contains('g'),
            skips_empty: flags.contains('n'),
        })
    }

    /// The name of each group, if it has one.
    pub(super) fn names(&self) -> impl Iterator<Item = Option<&str>> {
        self.names.iter().map(Option::as_deref)
    }

    pub(super) fn find_in(self: &Arc<Self>, text: &str) -> Vec<Groups> {
        if text.len() < QUICK_TEXT
            && let Some(found) = metered(self.matches(&self.quick, text))
        {
            return found;
        }
        let (sender, receiver) = mpsc::sync_channel(1024);
        let (pattern, text) = (Arc::clone(self), text.to_owned());
        let searcher = thread::spawn(move || {
            let build = || pattern.builder.build().expect("it has been built before");
            for found in pattern.matches(pattern.patient.get_or_init(build), &text) {
                if sender.send(found).is_err() {
                    break;
                }
            }
        });
        let next = || match receiver.recv_timeout(meter::search_time_left()) {
            Ok(found) => Some(found),
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => meter::stop(Stop::Search),
        };
        let found = metered(iter::from_fn(next)).unwrap_or_else(|| meter::stop(Stop::Search));
        // A search that has panicked must not pass for one that has found all.
        if searcher.join().is_err() {
            meter::stop(Stop::Fault);
        }
        found
    }

    /// The matches that the flags ask for. `None` stands for a search that has gone back too often.
    fn matches(&self, regex: &Regex, text: &str) -> impl Iterator<Item = Option<Ranges>> {
        let most = if self.finds_all { usize::MAX } else { 1 };
        let is_skipped = |it: &Captures<'_, str>| self.skips_empty && it[0].is_empty();
        let all = regex.captures_iter(text).map(Result::ok);
        let wanted = all.filter(move |it| !it.as_ref().is_some_and(is_skipped));
        wanted.take(most).map(|groups| groups.as_ref().map(ranges))
    }
}

fn ranges(groups: &Captures<'_, str>) -> Ranges {
    groups.iter().map(|group| Some(group?.range())).collect()
}

/// Collects the matches, and charges the program with their time and memory. It gives `None` if the
/// search gave up.
fn metered(mut matches: impl Iterator<Item = Option<Ranges>>) -> Option<Vec<Groups>> {
    let mut found = Vec::new();
    loop {
        let started = Instant::now();
        let next = matches.next();
        meter::spend_on_search(started.elapsed());
        let mut inner = match next {
            Some(ranges) => ranges?,
            None => return Some(found),
        };
        meter::spend(inner.len());
        found.push(Groups {
            _memory: Lease::of(size_of::<Groups>() + size_of_val(&inner[..])),
            whole: inner.remove(0).unwrap_or_default(),
            inner,
        });
    }
}

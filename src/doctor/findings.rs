//! From what an adapter did with a few cases to what is wrong with its wiring.
//!
//! A mistake in the wiring shows in one revealing output or in every case of a kind. Any other failure
//! is left to `check`, as the engine's own.

use std::collections::HashSet;

use super::Trial;
use base::byte_diff::byte_summary;
use model::{CANONICAL, CannotTell, Comparison, Format, Model, Output, Response};
use regex::Regex;
use runner::engine::{Description, Transport};

/// A mistake in the wiring.
pub(crate) struct Finding<'t> {
    pub problem: String,
    pub advice: String,
    /// The first trial that showed it.
    pub seen_in: &'t Trial,
}

pub(crate) fn diagnose<'t>(engine: &Description, asked: &[&'t Trial]) -> Vec<Finding<'t>> {
    let mut findings: Vec<Finding<'_>> = Vec::new();
    let mut read_suites = HashSet::new();
    for trial in asked {
        if let Some(finding) = shown_by_one_trial(engine, trial)
            && findings.iter().all(|seen| seen.advice != finding.advice)
        {
            findings.push(finding);
        }
        if trial.is_valid && trial.is_accepted() {
            read_suites.insert(trial.row.suite());
        }
    }

    let (read, unread): (Vec<&Trial>, Vec<&Trial>) = asked
        .iter()
        .partition(|trial| read_suites.contains(trial.row.suite()));
    if findings.is_empty() {
        findings.extend(unread_suites(engine, &unread, read.is_empty()));
    }
    findings.extend(shared_crash(&read));
    findings.extend(unnamed_check(&read).or_else(|| no_rejection(engine, &read)));
    if findings.is_empty() {
        findings.extend(wrong_outputs(&read));
    }
    findings
}

impl Trial {
    fn answers_like(&self, other: &Self) -> bool {
        match (&self.response, &other.response) {
            (Response::Accepted(own), Response::Accepted(other)) => own.bytes == other.bytes,
            (own, other) => own == other,
        }
    }

    fn last_logged_line(&self) -> Option<&str> {
        self.row.stderr.trim().lines().last()
    }

    /// Whether the case must be refused by the first of the checks that an engine has to name.
    fn needs_named_check(&self) -> bool {
        let first = self.model.profile().verdict_checks.first();
        first.is_some_and(|check| self.row.reason.as_deref() == Some(check.0))
    }

    fn shows(&self, problem: impl Into<String>, advice: impl Into<String>) -> Finding<'_> {
        Finding {
            problem: problem.into(),
            advice: advice.into(),
            seen_in: self,
        }
    }
}

/// What one trial is enough to show.
fn shown_by_one_trial<'t>(engine: &Description, trial: &'t Trial) -> Option<Finding<'t>> {
    match &trial.response {
        Response::Unavailable { .. } => Some(trial.shows(
            "the engine could not be asked",
            "Try the command by hand. An engine file's commands run in its folder, without a shell.",
        )),
        Response::TimedOut { .. } => Some(trial.shows(
            "the engine did not answer in time",
            match engine.transport {
                Transport::JsonLines => {
                    "End each answer with a line feed and flush it. If the engine is just slow, raise --timeout."
                }
                _ => "Check that it waits for nothing. If it is just slow, raise --timeout.",
            },
        )),
        Response::Nonsense { .. } | Response::TooLong { .. } if trial.is_valid => Some(trial.shows(
            "the kit cannot use the engine's answer",
            format!(
                "It must follow the {} protocol and hold {}, as `emits` says.",
                engine.transport.name(),
                engine.emits
            ),
        )),
        _ if trial.changed_when_repeated => Some(trial.shows(
            "the same input gave two different outputs",
            (trial.model.formats().iter())
                .find(|format| format.name == engine.emits)
                .and_then(|format| format.advice_if_unstable)
                .unwrap_or("Read each case into a new, empty map, under the base that comes with it."),
        )),
        Response::Accepted(output) if !trial.passed() => wrong_form(output, trial),
        _ => None,
    }
}

/// An output that is wrong whatever the engine made of the input.
fn wrong_form<'t>(output: &Output, trial: &'t Trial) -> Option<Finding<'t>> {
    const PRINT: &str = "Give the result, and nothing else, as the output; log to standard error.";
    let expected = trial.baseline.as_deref()?;
    if output.format != CANONICAL {
        let error = trial
            .model
            .canonicalize(output, &Comparison::default(), None)
            .err()?;
        let problem = format!("the output is not {}", output.format.to_uppercase());
        let advice = format!(
            "{PRINT} A string that `read` returns is taken as the finished output, so encode it first."
        );
        return (!error.is::<CannotTell>()).then(|| trial.shows(problem, advice));
    }

    let text = encoding_rs::UTF_8.decode_with_bom_removal(&output.bytes).0;
    let ascii = |text: &str| text.replace(|c: char| !c.is_ascii() || c == '?', "");
    let lacks_base = match &trial.model.profile().base_signs {
        Some(signs) => text.contains(signs.absolute) && !expected.contains(signs.absolute),
        None => false,
    };
    Some(if text.trim().is_empty() {
        trial.shows("the engine accepts the input but gives no output", PRINT)
    } else if let Some(Format { name, .. }) = other_format(trial.model, output, &text) {
        trial.shows(
            format!(
                "the output is {}, not its canonical form",
                name.to_uppercase()
            ),
            format!("Say --emits {name} or emits = \"{name}\"."),
        )
    } else if layout_removed(&text) == layout_removed(expected)
        || str::from_utf8(&output.bytes).is_err()
    {
        trial.shows(
            byte_summary(expected.as_bytes(), &output.bytes),
            "Write UTF-8 bytes, with a line feed after each line and no declaration or indentation.",
        )
    } else if text.contains(expected) {
        trial.shows("the right output is mixed with other text", PRINT)
    } else if lacks_base {
        trial.shows(
            "locators are not relative to the input",
            "Read the input, and write the output, with the base that comes with the case.",
        )
    } else if ascii(&text) == ascii(expected) {
        trial.shows(
            "characters beyond ASCII are garbled",
            "Hand the parser bytes, and write UTF-8.",
        )
    } else {
        return None;
    })
}

/// The format of the model that an output is in, if it is not the canonical form that it should be.
fn other_format(model: &'static dyn Model, output: &Output, text: &str) -> Option<&'static Format> {
    if model.is_readable(output) {
        return None;
    }
    model
        .formats()
        .iter()
        .find(|format| match format.looks_like {
            Some(pattern) => Regex::new(pattern)
                .expect("the pattern is valid")
                .is_match(text),
            None => model.is_readable(&Output::new(output.bytes.clone(), format.name)),
        })
}

fn layout_removed(text: &str) -> String {
    let declared = text
        .strip_prefix("<?xml")
        .and_then(|rest| rest.split_once("?>"));
    declared
        .map_or(text, |(_, rest)| rest)
        .lines()
        .map(str::trim)
        .collect()
}

/// Suites of which the engine accepted no valid case, without having declined them.
fn unread_suites<'t>(
    engine: &Description,
    trials: &[&'t Trial],
    is_all: bool,
) -> Option<Finding<'t>> {
    let valid: Vec<_> = trials.iter().filter(|trial| trial.is_valid).collect();
    let first = valid.first()?;
    if !is_all {
        let mut suites: Vec<_> = valid.iter().map(|trial| trial.row.suite()).collect();
        suites.dedup();
        return Some(first.shows(
            format!("the engine accepts no valid case of {}", suites.join(", ")),
            "If it does not read them, list what it reads as `syntaxes`, or name the suites to run.",
        ));
    }
    let problem = match first.response {
        Response::Rejected(_) => "the engine rejects valid cases and accepts none",
        _ => "the engine crashes on valid cases and accepts none",
    };
    let advice = match &engine.command {
        Some(line) if engine.transport == Transport::Command && !line.contains("{}") => {
            "The command has no {}, so the input comes on standard input. For its path, add {}."
        }
        _ => {
            "Check that the engine is installed, and that the adapter picks its reader by the syntax."
        }
    };
    Some(first.shows(problem, advice))
}

/// Readers of different syntaxes seldom fail alike, so the cause lies in what they share.
fn shared_crash<'t>(trials: &[&'t Trial]) -> Option<Finding<'t>> {
    let mut crashes: Vec<&Trial> = Vec::new();
    for &trial in trials {
        if !trial.is_valid || !matches!(trial.response, Response::Crashed { .. }) {
            continue;
        }
        for &earlier in &crashes {
            if earlier.row.suite() != trial.row.suite()
                && earlier.response == trial.response
                && earlier.last_logged_line() == trial.last_logged_line()
            {
                return Some(earlier.shows(
                    "valid cases of different syntaxes crash in the same way",
                    "Look at what they share: the adapter, and how it has the map written.",
                ));
            }
        }
        crashes.push(trial);
    }
    None
}

/// A validator that objects to an invalid input, but does not name the check that would count.
fn unnamed_check<'t>(trials: &[&'t Trial]) -> Option<Finding<'t>> {
    let trials = Vec::from_iter(trials.iter().filter(|trial| trial.needs_named_check()));
    if trials.iter().any(|trial| trial.row.check.is_some()) {
        return None;
    }
    let refused = trials.iter().find(|trial| !trial.is_accepted())?;
    let ((check, what), others) = refused.model.profile().verdict_checks.split_first()?;
    let others: String = others
        .iter()
        .map(|(check, what)| format!(", or `{check}` for {what}"))
        .collect();
    Some(refused.shows(
        format!("{what} is not reported as one"),
        format!("Reject with the check `{check}`{others}. For a command's exit statuses, use `check-statuses` in an engine file."),
    ))
}

/// The engine reads these suites, yet never gives the signal for rejection.
fn no_rejection<'t>(engine: &Description, trials: &[&'t Trial]) -> Option<Finding<'t>> {
    let invalid: Vec<_> = trials.iter().filter(|trial| !trial.is_valid).collect();
    if (invalid.iter()).any(|trial| matches!(trial.response, Response::Rejected(_))) {
        return None;
    }
    let signal = match engine.transport {
        Transport::JsonLines => {
            "answer with the status \"rejected\" (with a helper, throw Rejected)"
        }
        Transport::Http => "answer 400 with {\"error\": \"…\"}",
        Transport::Sparql => "answer 400",
        _ => {
            "exit with status 65 (or name the tool's own status with --reject-status or `reject-statuses`)"
        }
    };
    let advice = format!("When the parser refuses an input, {signal}.");
    Some(match invalid.iter().find(|trial| !trial.is_accepted()) {
        Some(trial) => trial.shows(
            "invalid inputs end in an error that is not a rejection",
            advice,
        ),
        None => {
            let tried = invalid.len();
            let problem = format!("every invalid input is accepted, of {tried} tried");
            invalid.first()?.shows(problem, advice)
        }
    })
}

fn wrong_outputs<'t>(trials: &[&'t Trial]) -> Option<Finding<'t>> {
    let valid: Vec<_> = trials
        .iter()
        .filter(|trial| trial.baseline.is_some())
        .collect();
    let failed = valid.iter().find(|trial| !trial.passed())?;
    let is_constant = valid.iter().all(|trial| trial.answers_like(failed));
    let including: Vec<_> = valid.iter().filter(|trial| trial.includes).collect();
    if is_constant && valid.iter().any(|trial| trial.baseline != failed.baseline) {
        Some(failed.shows(
            "the output is the same whatever the input",
            "Read the input that comes with each case.",
        ))
    } else if valid.iter().all(|trial| !trial.passed()) {
        Some(failed.shows(
            "no output equals its baseline",
            "`cxtm check` shows the differences. If the engine prints another format, name it in `emits`, and the kit writes the canonical form.",
        ))
    } else if including.iter().all(|trial| !trial.is_accepted()) {
        Some(including.first()?.shows(
            "no input that includes another file is accepted",
            "Give the parser the case's base: included files are found relative to it.",
        ))
    } else {
        None
    }
}

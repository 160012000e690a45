//! Whether a candidate fails in the same way as the input.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use memchr::memmem;
use sha2::{Digest, Sha256};

use super::included::Folder;
use super::observed::{Expected, Observed, in_words};
use super::{Shrunk, Specimen};
use base::Cancel;
use model::tokens::CodeUnits;
use model::{Answer, CANONICAL, Question, Response};
use runner::engine::Engine;

pub(super) struct Trial<'a> {
    input: &'a Specimen,
    cancel: &'a Cancel,
    engine: &'a dyn Engine,
    wording: Wording<'a>,
    /// What happened on the smallest input that has failed so far.
    best: Observed,
    /// Digests of the candidates that did not fail: later passes make many of them again.
    passed: HashSet<[u8; 32]>,
    engine_calls: usize,
}

/// What tells the input's failure from others of its kind, such as one exception from another.
enum Wording<'a> {
    Any,
    /// The description of the failure holds this text.
    Matching(&'a str),
    /// The engine complains in these words, and in those that it quotes from the input.
    Within(HashSet<String>),
}

/// Why shrinking cannot go on.
pub(super) type Stop = String;

impl<'a> Trial<'a> {
    /// Finds out how `engine` fails on the whole input.
    pub(super) fn begin(
        input: &'a Specimen,
        engine: &'a dyn Engine,
        matching: Option<&'a str>,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        if let Some(why) = engine.declines(input.model, input.syntax, false) {
            bail!("{why}");
        }

        let (expected, included) = match expect(input, &input.text) {
            Ok(verdict) => verdict,
            Err(why) => bail!(
                "the reference engine gives no verdict on {}: {why}",
                input.name
            ),
        };
        let answer = ask(engine, input, &input.text, &included).map_err(anyhow::Error::msg)?;
        let best = Observed::new(input.model, expected, included, answer);
        if let Some(limit) = best.limit_reached() {
            bail!("the engine may be right, but the kit stopped reading: {limit}");
        }
        ensure!(
            best.failure().is_some(),
            "there is nothing to shrink: {}",
            best.describe()
        );
        let mut trial = Self {
            input,
            cancel,
            engine,
            wording: Wording::Any,
            best,
            passed: HashSet::new(),
            engine_calls: 1,
        };
        if let Some(matching) = matching {
            let failure = trial.best.describe();
            ensure!(
                failure.contains(matching),
                "the failure does not mention `{matching}`: {failure}"
            );
            trial.wording = Wording::Matching(matching);
        } else if let Some(words) = trial.best.words_of_refusal() {
            trial.wording = Wording::Within(words);
            // An engine that names a temporary file, say, never uses the same words twice.
            if !trial.fails_alike(&input.text).map_err(anyhow::Error::msg)? {
                trial.wording = Wording::Any;
                trial.passed.clear();
            }
        }
        Ok(trial)
    }

    pub(super) fn fails_alike(&mut self, candidate: &[u8]) -> Result<bool, Stop> {
        if self.cancel.is_requested() {
            return Err(INTERRUPTED.to_owned());
        }
        let digest = Sha256::digest(candidate).into();
        if self.passed.contains(&digest) {
            return Ok(false);
        }
        // The reference is in process and cheap; most cuts break the document and end here.
        if let Ok((expected, included)) = expect(self.input, candidate)
            && expected.reason_without_numbers() == self.best.expected.reason_without_numbers()
        {
            self.engine_calls += 1;
            let answer = ask(self.engine, self.input, candidate, &included)?;
            let observed = Observed::new(self.input.model, expected, included, answer);
            if observed.failure() == self.best.failure()
                && observed.limit_reached().is_none()
                && self.is_worded_alike(&observed, candidate)
            {
                self.best = observed;
                return Ok(true);
            }
        }
        self.passed.insert(digest);
        Ok(false)
    }

    fn is_worded_alike(&self, observed: &Observed, candidate: &[u8]) -> bool {
        match &self.wording {
            Wording::Any => true,
            Wording::Matching(text) => observed.describe().contains(text),
            Wording::Within(known) => {
                let candidate = CodeUnits::of(candidate).bytes;
                let is_quoted = |word: &String| memmem::find(&candidate, word.as_bytes()).is_some();
                let words_of_refusal = observed.words_of_refusal().unwrap_or_default();
                words_of_refusal.difference(known).all(is_quoted)
            }
        }
    }

    /// Asks once more, since a failure that comes and goes makes a poor bug report.
    pub(super) fn confirm(&mut self, text: &[u8]) -> Result<(), Stop> {
        if self.fails_alike(text)? {
            return Ok(());
        }
        Err("the result failed once but not when tried again: the engine's answers vary".to_owned())
    }

    pub(super) fn conclude(self, text: Vec<u8>, doubt: Option<Stop>) -> Shrunk {
        Shrunk {
            text,
            failure: self.best.describe(),
            included: self.best.included,
            engine_calls: self.engine_calls,
            doubt,
        }
    }
}

const INTERRUPTED: &str = "interrupted before the input was minimal";

/// The reference engine's verdict, and the other files that it read.
pub(super) fn expect(input: &Specimen, text: &[u8]) -> Result<(Expected, Vec<String>), String> {
    let folder = Arc::new(Folder::new(&input.folder, Vec::new()));
    let question = question(input, text, Arc::clone(&folder));
    let expected = match question.reference_response(CANONICAL) {
        Response::Accepted(output) => Expected::Canonical(output.bytes),
        Response::Rejected(rejection) => Expected::Rejection(rejection),
        other => return Err(in_words(&other)),
    };
    let mut included = folder.names_read();
    included.retain(|name| *name != input.name);
    Ok((expected, included))
}

fn ask(
    engine: &dyn Engine,
    input: &Specimen,
    text: &[u8],
    included: &[String],
) -> Result<Answer, Stop> {
    let folder = Arc::new(Folder::new(&input.folder, included.to_vec()));
    let answer = engine.ask(&question(input, text, folder));
    match answer.response {
        Response::Interrupted => Err(INTERRUPTED.to_owned()),
        Response::Unavailable { cause } => Err(format!("the engine cannot be asked: {cause}")),
        _ => Ok(answer),
    }
}

fn question<'a>(input: &'a Specimen, content: &'a [u8], neighbours: Arc<Folder>) -> Question<'a> {
    Question {
        neighbours,
        ..Question::new(input.model, input.syntax, &input.name, content)
    }
}

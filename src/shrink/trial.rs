//! Whether a candidate fails in the same way as the input.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use memchr::memmem;
use sha2::{Digest, Sha256};

use super::included::Folder;
use super::observed::{Expected, Observed, canonical, in_words};
use super::tokens::Narrow;
use super::{Input, Shrunk};
use crate::engine::{self, Answer, Config, Engine, Question, Response, interrupt};

pub(super) struct Trial<'a> {
    input: &'a Input,
    folder: &'a Path,
    reference: Box<dyn Engine>,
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
        input: &'a Input,
        folder: &'a Path,
        engine: &'a dyn Engine,
        matching: Option<&'a str>,
    ) -> Result<Self> {
        if let Some(why) = engine.declines(input.syntax, input.task) {
            bail!("{why}");
        }
        let reference = engine::start(&Config::reference())?;
        let (expected, included) = match expect(&*reference, input, folder, &input.text) {
            Ok(verdict) => verdict,
            Err(why) => bail!(
                "the reference engine gives no verdict on {}: {why}",
                input.name
            ),
        };
        let answer =
            ask(engine, input, folder, &input.text, &included).map_err(anyhow::Error::msg)?;
        let best = Observed {
            expected,
            included,
            answer,
        };
        ensure!(
            best.failure().is_some(),
            "there is nothing to shrink: {}",
            best.describe(input.task)
        );
        let mut trial = Self {
            input,
            folder,
            reference,
            engine,
            wording: Wording::Any,
            best,
            passed: HashSet::new(),
            engine_calls: 1,
        };
        if let Some(matching) = matching {
            let failure = trial.best.describe(input.task);
            ensure!(
                failure.contains(matching),
                "the failure does not mention `{matching}`: {failure}"
            );
            trial.wording = Wording::Matching(matching);
        } else if let Some(words) = trial.best.complaint() {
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
        if interrupt::requested() {
            return Err(INTERRUPTED.to_owned());
        }
        let digest = Sha256::digest(candidate).into();
        if self.passed.contains(&digest) {
            return Ok(false);
        }
        // The reference is in process and cheap; most cuts break the document and end here.
        if let Ok((expected, included)) =
            expect(&*self.reference, self.input, self.folder, candidate)
            && expected.gist() == self.best.expected.gist()
        {
            self.engine_calls += 1;
            let answer = ask(self.engine, self.input, self.folder, candidate, &included)?;
            let observed = Observed {
                expected,
                included,
                answer,
            };
            if observed.failure() == self.best.failure()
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
            Wording::Matching(text) => observed.describe(self.input.task).contains(text),
            Wording::Within(known) => {
                let candidate = Narrow::of(candidate).bytes;
                let is_quoted = |word: &String| memmem::find(&candidate, word.as_bytes()).is_some();
                let complaint = observed.complaint().unwrap_or_default();
                complaint.difference(known).all(is_quoted)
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
            failure: self.best.describe(self.input.task),
            included: self.best.included,
            engine_calls: self.engine_calls,
            doubt,
        }
    }
}

const INTERRUPTED: &str = "interrupted before the input was minimal";

/// The reference engine's verdict, and the other files that it read.
fn expect(
    reference: &dyn Engine,
    input: &Input,
    folder: &Path,
    text: &[u8],
) -> Result<(Expected, Vec<String>), String> {
    let folder = Arc::new(Folder::new(folder, Vec::new()));
    let expected = match reference
        .ask(&question(input, text, Arc::clone(&folder)))
        .response
    {
        Response::Accepted(output) => Expected::Canonical(canonical(&output).unwrap_or_default()),
        Response::Rejected(rejection) => Expected::Rejection(rejection),
        other => return Err(in_words(&other)),
    };
    let mut included = folder.names_read();
    included.retain(|name| *name != input.name);
    Ok((expected, included))
}

fn ask(
    engine: &dyn Engine,
    input: &Input,
    folder: &Path,
    text: &[u8],
    included: &[String],
) -> Result<Answer, Stop> {
    let folder = Arc::new(Folder::new(folder, included.to_vec()));
    let answer = engine.ask(&question(input, text, folder));
    match answer.response {
        Response::Interrupted => Err(INTERRUPTED.to_owned()),
        Response::Unavailable { cause } => Err(format!("the engine cannot be asked: {cause}")),
        _ => Ok(answer),
    }
}

fn question<'a>(input: &'a Input, content: &'a [u8], neighbours: Arc<Folder>) -> Question<'a> {
    Question {
        syntax: input.syntax,
        task: input.task,
        name: &input.name,
        content,
        neighbours,
    }
}

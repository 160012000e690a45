//! One case put to one engine, and the row that records it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::schedule::Ask;
use super::{Rules, Verdict, describe_case};
use crate::record::{self, Outcome, Row};
use base::Digest;
use model::{Answer, CANONICAL, Companions, Given, NamedInput, Question, Response};
use suite::{Case, CaseInput, CaseKind, Disguise, Obstacle, Suite};

/// A case whose files have been read.
pub struct Prepared<'a> {
    suite: &'a Suite,
    case: &'a Case,
    input: Cow<'static, [u8]>,
    named: Vec<NamedInput>,
    /// The canonical form of each result that is allowed.
    results: Vec<Cow<'static, [u8]>>,
    disguise: Disguise,
}

impl<'a> Prepared<'a> {
    /// An error says why the case is broken.
    pub fn new(suite: &'a Suite, case: &'a Case) -> Result<Self> {
        let mut prepared = Self::read(suite, case)?;
        prepared.results = suite.allowed_results(case)?;
        Ok(prepared.disguised())
    }

    /// The same for a case whose expected result is still to be written.
    pub fn without_result(suite: &'a Suite, case: &'a Case) -> Result<Self> {
        Ok(Self::read(suite, case)?.disguised())
    }

    fn read(suite: &'a Suite, case: &'a Case) -> Result<Self> {
        if let Some(Obstacle::Unknown(why) | Obstacle::Broken(why)) = case.obstacle.as_deref() {
            bail!("{why}");
        }
        let named = case.named_inputs().iter().map(CaseInput::load);
        let named = named.collect::<Result<Vec<_>, _>>()?;
        let input = match named.first().map(|first| &first.content) {
            Some(Given::File(_, bytes)) => bytes.clone(),
            _ => case.input().load()?,
        };
        let prepared = Self {
            suite,
            case,
            input,
            named,
            results: Vec::new(),
            disguise: Disguise::default(),
        };
        match prepared.question().defect() {
            Some(message) => bail!(message),
            None => Ok(prepared),
        }
    }

    fn disguised(mut self) -> Self {
        self.disguise = self
            .suite
            .disguise(self.case, &self.question(), &self.results);
        for (input, base) in self.named.iter_mut().zip(&self.disguise.bases) {
            input.base.clone_from(base);
        }
        self
    }

    /// What the engine is asked.
    pub fn question(&self) -> Question<'_> {
        let mut question = self.suite.question(self.case, &self.input);
        question.inputs = &self.named;
        if let Some(name) = &self.disguise.file_name {
            question.name = name;
        }
        if let Some(Some(base)) = self.disguise.bases.first() {
            question.base = Some(base);
        }
        question
    }

    /// The digest of the canonical form of each result that is allowed.
    pub(crate) fn result_digests(&self) -> Vec<Digest> {
        let mut digests = Vec::new();
        for (expected, canonical) in self.case.expect.allowed().iter().zip(&self.results) {
            // A baseline has been digested already, when it was read.
            let known = expected
                .source
                .digest()
                .filter(|_| expected.format == CANONICAL);
            digests.push(known.unwrap_or_else(|| Digest::of(canonical)));
        }
        digests
    }

    /// The same for the version of the form that earlier releases wrote, where that is another.
    pub(crate) fn earlier_digests(&self) -> Vec<Digest> {
        let model = self.suite.manifest.model;
        let forms = self.results.iter().filter_map(|it| model.earlier_form(it));
        forms.map(Digest::of).collect()
    }

    /// The start of each of the first few files that the input mentions.
    pub fn included(&self) -> BTreeMap<String, String> {
        const MOST_FILES: usize = 8;
        let question = self.question();
        let files = Companions::of(&question);
        let files = files.iter().take(MOST_FILES);
        files
            .map(|(name, bytes)| (name.to_owned(), Row::excerpt(bytes)))
            .collect()
    }

    pub fn input(&self) -> &[u8] {
        &self.input
    }

    /// The start of the input, or of each input after its file name.
    pub fn excerpt(&self) -> String {
        let mut files = Vec::new();
        for input in &self.named {
            if let Given::File(name, bytes) = &input.content {
                files.push([name.as_bytes(), b":\n", bytes].concat());
            }
        }
        match files.len() {
            0 | 1 => Row::excerpt(&self.input),
            _ => Row::excerpt(&files.join(&b'\n')),
        }
    }

    pub fn rules(&self) -> Rules<'_> {
        let results = self.results.iter().map(|result| &**result).collect();
        Rules {
            input: &self.input,
            ..Rules::of(self.suite, self.case, results)
        }
    }

    /// Frees memory for the explanation, which looks only at the start of a large input. Says
    /// whether it did.
    fn shorten_input(&mut self) -> bool {
        let Some(start) = self.input.get(..1 << 20) else {
            return false;
        };
        self.input = start.to_vec().into();
        true
    }

    /// Judges the answer, which took the engine this long.
    pub(super) fn into_row(mut self, answer: Answer, duration: Duration) -> Row {
        let (suite, case) = (self.suite, self.case);
        let mut row = Row {
            duration_ms: super::milliseconds(duration),
            response: kind_of(&answer.response),
            ..describe_case(case)
        };
        let was_shortened = self.shorten_input();
        enter(&mut row, self.rules().verdict(&answer));
        // Of several results, the row names the one that the output matches, or else the first.
        let results = self.result_digests();
        let matched = results
            .iter()
            .find(|&it| Some(it) == row.digests.output.as_ref());
        let expected = matched.or(results.first());
        if expected != row.digests.baseline.as_ref() {
            row.digests.expected = expected.cloned();
        }
        match &answer.response {
            Response::Crashed { exit_status, .. } => row.exit_status = *exit_status,
            Response::Rejected(rejection) => row.check.clone_from(&rejection.check),
            Response::Accepted(output) => {
                row.duplicates_removed = output.duplicates_removed;
                let is_redirect = answer.exchange.as_ref().is_some_and(|it| it.status >= 300);
                row.output_unreadable = row.outcome == Outcome::Failed
                    && case.kind() != CaseKind::Invalid
                    && (is_redirect || !suite.manifest.model.is_readable(output));
            }
            _ => {}
        }
        if row.is_problem() {
            if was_shortened && let Ok(whole) = Prepared::without_result(suite, case) {
                self = whole;
            }
            (row.input, row.included) = (self.excerpt().into(), self.included());
        }
        row.stderr = answer.stderr.into();
        row
    }
}

/// The row for the answer to a case. A broken case is not asked.
pub fn judge(suite: &Suite, case: &Case, ask: Ask<'_>) -> Row {
    let prepared = match Prepared::new(suite, case) {
        Ok(prepared) => prepared,
        Err(error) => return broken(case, &error),
    };
    let start = Instant::now();
    let answer = ask(&prepared.question());
    prepared.into_row(answer, start.elapsed())
}

/// The row of a case that could not be prepared.
pub(super) fn broken(case: &Case, error: &anyhow::Error) -> Row {
    unasked(case, Verdict::broken(&error.to_string()))
}

/// The row of a case about which the engine was not asked.
pub(super) fn unasked(case: &Case, verdict: Verdict) -> Row {
    let mut row = describe_case(case);
    enter(&mut row, verdict);
    row
}

/// Writes a verdict into a row.
pub(super) fn enter(row: &mut Row, verdict: Verdict) {
    row.outcome = verdict.outcome;
    if row.is_problem() {
        row.cause = verdict.cause.into();
        row.said = verdict.said.into();
    }
    row.message = verdict.message.into();
    row.detail = verdict.detail.into();
    row.diff = verdict.diff.into();
    row.digests.output = verdict.output;
}

pub fn kind_of(response: &Response) -> Option<record::Response> {
    Some(match response {
        Response::Accepted(_) => record::Response::Accepted,
        Response::Rejected(_) => record::Response::Rejected,
        Response::Unsupported { .. } => record::Response::Unsupported,
        Response::Crashed { .. } => record::Response::Crashed,
        Response::TimedOut { .. } => record::Response::TimedOut,
        Response::Nonsense { .. } | Response::TooLong { .. } => record::Response::Nonsense,
        Response::Unavailable { .. } => record::Response::Unavailable,
        Response::BrokenCase { .. } | Response::Interrupted => return None,
    })
}

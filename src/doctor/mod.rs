//! Trying an adapter on a few cases, to tell mistakes in its wiring from those of its engine.

mod findings;

pub(crate) use findings::{Finding, diagnose};

use std::cell::OnceCell;

use base::Cancel;
use model::{CANONICAL, Model, Response};
use runner::engine::Engine;
use runner::record::{Outcome, Row};
use runner::run::schedule::{self, Ask};
use runner::run::{self, Prepared};
use suite::{Case, CaseKind, Suite};

/// A case, with its verdict and the response behind that.
pub(crate) struct Trial {
    pub row: Row,
    response: Response,
    model: &'static dyn Model,
    is_valid: bool,
    baseline: Option<String>,
    /// The input names another file.
    includes: bool,
    changed_when_repeated: bool,
}

/// The most cases that are tried to overturn what a sample suggests.
const SECOND_SAMPLE: usize = 30;

/// Puts cases to an engine, until it is cancelled or one times out.
struct Examination<'a> {
    engine: &'a dyn Engine,
    cancel: &'a Cancel,
    trials: Vec<Trial>,
}

/// Tries a sample of each suite that the engine claims, up to the first time-out.
pub(crate) fn examine(engine: &dyn Engine, suites: &[&Suite], cancel: &Cancel) -> Vec<Trial> {
    let mut examination = Examination {
        engine,
        cancel,
        trials: Vec::new(),
    };
    let mut untried = Vec::new();
    for &suite in suites {
        if run::declines(engine, suite).is_some() {
            continue;
        }
        let (sample, rest) = sample(engine, suite);
        for case in sample {
            examination.try_case(suite, case);
        }
        let is_read = |it: &Trial| it.row.suite() == suite.id && it.is_valid && it.is_accepted();
        let rest = Vec::from_iter(rest.into_iter().map(|case| (suite, case)));
        if examination.look_for(is_read, &rest, |case| case.kind() != CaseKind::Invalid) {
            untried.extend(rest);
        }
    }
    let is_rejection = |it: &Trial| !it.is_valid && matches!(it.response, Response::Rejected(_));
    examination.look_for(is_rejection, &untried, |case| {
        case.kind() == CaseKind::Invalid
    });
    let is_right_output = |it: &Trial| it.baseline.is_some() && it.passed();
    examination.look_for(is_right_output, &untried, |case| {
        !case.expect.allowed().is_empty()
    });

    let (mut trials, redaction) = (examination.trials, engine.redaction());
    trials.sort_by_key(|trial| suites.iter().position(|it| it.id == trial.row.suite()));
    for trial in &mut trials {
        redaction.apply_to_row(&mut trial.row);
    }
    trials
}

impl Examination<'_> {
    fn try_case(&mut self, suite: &Suite, case: &Case) {
        let last = self.trials.last().map(|trial| &trial.response);
        if matches!(
            last,
            Some(Response::TimedOut { .. } | Response::Interrupted)
        ) {
            return;
        }
        let is_cancelled = || self.cancel.is_requested();
        let trials = schedule::each(self.engine, &[(suite, case)], 1, &is_cancelled, Trial::new);
        self.trials.extend(trials);
    }

    /// Tries more cases until a trial shows that a part of the wiring works, and says whether one does.
    ///
    /// The smallest cases are often the oddest, so an engine may fail just those. The further ones
    /// are spread over all sizes.
    fn look_for(
        &mut self,
        works: impl Fn(&Trial) -> bool,
        cases: &[(&Suite, &Case)],
        could_show: impl Fn(&Case) -> bool,
    ) -> bool {
        let is_new = |case: &Case| self.trials.iter().all(|it| it.row.id != case.id);
        let cases = Vec::from_iter(
            cases
                .iter()
                .filter(|(_, case)| could_show(case) && is_new(case)),
        );
        let step = cases.len().div_ceil(SECOND_SAMPLE).max(1);
        for (suite, case) in cases.into_iter().rev().step_by(step) {
            let is_hopeless = |it: &Trial| {
                matches!(
                    it.response,
                    Response::Unavailable { .. } | Response::Unsupported { .. }
                )
            };
            if self.trials.iter().any(&works) || self.trials.last().is_some_and(is_hopeless) {
                break;
            }
            self.try_case(suite, case);
        }
        self.trials.iter().any(works)
    }
}

impl Trial {
    fn new(suite: &Suite, case: &Case, ask: Ask<'_>) -> Self {
        let response = OnceCell::new();
        let row = run::judge(suite, case, &|question| {
            let answer = ask(question);
            response.get_or_init(|| answer.response.clone());
            answer
        });
        let response = response
            .into_inner()
            .unwrap_or_else(|| Response::BrokenCase {
                message: row.message.to_string(),
            });
        // What a comparison leaves out, such as a time stamp, is free to change.
        let must_repeat = suite.manifest.model.profile().has_results
            && case.expect.comparison.settings().is_empty();
        let changed_when_repeated = must_repeat
            && canonical_bytes(&response).is_some()
            && Prepared::new(suite, case).is_ok_and(|it| {
                canonical_bytes(&ask(&it.question()).response) != canonical_bytes(&response)
            });
        Self {
            changed_when_repeated,
            row,
            response,
            model: suite.manifest.model,
            is_valid: case.kind() != CaseKind::Invalid,
            baseline: baseline(suite, case),
            includes: includes(suite, case),
        }
    }

    pub(crate) fn passed(&self) -> bool {
        self.row.outcome == Outcome::Passed
    }

    /// Whether the engine took the case on.
    pub(crate) fn counts(&self) -> bool {
        !matches!(
            self.response,
            Response::Unsupported { .. } | Response::BrokenCase { .. }
        )
    }

    fn is_accepted(&self) -> bool {
        matches!(self.response, Response::Accepted(_))
    }
}

/// Two right responses may differ in all else, such as the base that the input was staged under.
fn canonical_bytes(response: &Response) -> Option<&[u8]> {
    match response {
        Response::Accepted(output) if output.format == CANONICAL => Some(&output.bytes),
        _ => None,
    }
}

/// The smallest case that depends on each part of the wiring. Small cases ask little of the engine.
/// The other cases that could be tried follow, from the smallest.
fn sample<'a>(engine: &dyn Engine, suite: &'a Suite) -> (Vec<&'a Case>, Vec<&'a Case>) {
    let mut cases: Vec<_> = suite
        .cases
        .iter()
        .filter(|case| !case.disputed && !case.mutates && case.obstacle.is_none())
        .filter(|case| run::declined_tag(&engine.description().declined_tags, case).is_none())
        .collect();
    // Where either verdict is right, an answer shows little about the wiring.
    if cases
        .iter()
        .any(|case| matches!(case.kind(), CaseKind::Valid | CaseKind::Smoke))
    {
        cases.retain(|case| case.kind() != CaseKind::Either);
    }
    cases.sort_by_cached_key(|case| case.input().load().map_or(usize::MAX, |input| input.len()));
    let mut sample = Vec::new();
    for probe in PROBES {
        if let Some(at) = cases.iter().position(|case| probe.suits(suite, case)) {
            sample.push(cases.remove(at));
        }
    }
    (sample, cases)
}

/// What a case must have to try one part of the wiring.
#[derive(Clone, Copy)]
enum Probe {
    Valid,
    NeedsBase,
    BeyondAscii,
    Includes,
    BadSyntax,
    /// It must be refused by a check that the engine has to name.
    NamedCheck,
    Invalid,
}

const PROBES: [Probe; 9] = [
    Probe::Valid,
    Probe::Valid,
    Probe::NeedsBase,
    Probe::BeyondAscii,
    Probe::Includes,
    Probe::BadSyntax,
    Probe::NamedCheck,
    Probe::Invalid,
    Probe::Invalid,
];

impl Probe {
    fn suits(self, suite: &Suite, case: &Case) -> bool {
        let profile = suite.manifest.model.profile();
        let is_valid = case.kind() != CaseKind::Invalid;
        let is_refused_by = |check| !is_valid && case.expect.check.as_deref() == Some(check);
        let expected = || baseline(suite, case).unwrap_or_default();
        match self {
            Self::Valid => is_valid,
            Self::NeedsBase => match &profile.base_signs {
                Some(signs) => expected().contains(signs.relative),
                None => false,
            },
            Self::BeyondAscii => !expected().is_ascii(),
            Self::Includes => is_valid && includes(suite, case),
            Self::BadSyntax => is_refused_by("syntax"),
            Self::NamedCheck => profile
                .verdict_checks
                .first()
                .is_some_and(|it| is_refused_by(it.0)),
            Self::Invalid => !is_valid,
        }
    }
}

fn baseline(suite: &Suite, case: &Case) -> Option<String> {
    let baseline = suite.allowed_results(case).ok()?.into_iter().next()?;
    Some(String::from_utf8_lossy(&baseline).into_owned())
}

fn includes(suite: &Suite, case: &Case) -> bool {
    case.input().load().is_ok_and(|input| {
        let input = String::from_utf8_lossy(&input);
        suite
            .companions_of(case)
            .any(|file| input.contains(&file.name))
    })
}

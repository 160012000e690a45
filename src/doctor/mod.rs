//! Trying an adapter on a few cases, to tell mistakes in its wiring from those of its engine.

mod findings;

pub(crate) use findings::{Finding, diagnose};

use crate::engine::{Engine, Response, Task};
use crate::record::{Outcome, Row};
use crate::run::{self, schedule};
use crate::suite::{Case, Kind, Suite};

/// A case, with its verdict and the response behind that.
pub(crate) struct Trial {
    pub row: Row,
    response: Response,
    task: Task,
    is_valid: bool,
    baseline: Option<String>,
    /// The input names another file.
    includes: bool,
    changed_when_repeated: bool,
}

/// Tries a sample of each suite that the engine claims, up to the first time-out.
pub(crate) fn examine(engine: &dyn Engine, suites: &[&Suite]) -> Vec<Trial> {
    let claimed = (suites.iter()).filter(|suite| {
        engine
            .declines(&suite.manifest.syntax, suite.task())
            .is_none()
    });
    let jobs = claimed.flat_map(|&suite| sample(suite).into_iter().map(move |case| (suite, case)));
    let mut trials: Vec<Trial> = Vec::new();
    for job in jobs {
        trials.extend(schedule::each(
            engine,
            &[job],
            1,
            |suite, case, obstacle| Trial::new(engine, suite, case, obstacle),
        ));
        let last = trials.last().map(|trial| &trial.response);
        if matches!(
            last,
            Some(Response::TimedOut { .. } | Response::Interrupted)
        ) {
            break;
        }
    }
    trials
}

impl Trial {
    fn new(engine: &dyn Engine, suite: &Suite, case: &Case, obstacle: Option<Response>) -> Self {
        let mut response = None;
        let row = run::judge(suite, case, |input| {
            let answer =
                obstacle.map_or_else(|| engine.ask(&suite.question(case, input)), Into::into);
            response = Some(answer.response.clone());
            answer
        });
        let response = response.unwrap_or_else(|| Response::BrokenCase {
            message: row.message.clone(),
        });
        // The parts of a value that are not compared, such as a time stamp, are free to change.
        let is_repeatable =
            suite.task() == Task::TopicMap && matches!(response, Response::Accepted(_));
        Self {
            changed_when_repeated: is_repeatable
                && run::answer(engine, suite, case, None).response != response,
            row,
            response,
            task: suite.task(),
            is_valid: case.kind != Kind::Invalid,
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

/// The smallest case that leans on each part of the wiring. Small cases ask little of the engine.
fn sample(suite: &Suite) -> Vec<&Case> {
    let mut cases: Vec<_> = suite
        .cases
        .iter()
        .filter(|case| !case.disputed && !case.mutates)
        .collect();
    cases.sort_by_cached_key(|case| case.input().map_or(usize::MAX, |input| input.bytes.len()));
    let expects =
        |case, holds: fn(&str) -> bool| baseline(suite, case).is_some_and(|text| holds(&text));
    let is_valid = |case: &Case| case.kind != Kind::Invalid;
    let is_refused_by =
        |case: &Case, check| !is_valid(case) && case.reason.as_deref() == Some(check);

    let mut sample: Vec<&Case> = Vec::new();
    let wishes: [&dyn Fn(_) -> bool; 9] = [
        &|case| is_valid(case),
        &|case| is_valid(case),
        &|case| expects(case, |text| text.contains("<locator>#")),
        &|case| expects(case, |text| !text.is_ascii()),
        &|case| is_valid(case) && includes(suite, case),
        &|case| is_refused_by(case, "syntax"),
        &|case| is_refused_by(case, crate::model::VIOLATION),
        &|case| !is_valid(case),
        &|case| !is_valid(case),
    ];
    for wish in wishes {
        sample.extend(
            cases
                .iter()
                .position(|&case| wish(case))
                .map(|index| cases.remove(index)),
        );
    }
    sample
}

fn baseline(suite: &Suite, case: &Case) -> Option<String> {
    let baseline = suite.baseline(case).ok()??;
    Some(String::from_utf8_lossy(&baseline.bytes).into_owned())
}

fn includes(suite: &Suite, case: &Case) -> bool {
    case.input().is_ok_and(|input| {
        let input = String::from_utf8_lossy(&input.bytes);
        suite.companions_of(case).any(|name| input.contains(name))
    })
}

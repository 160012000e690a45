//! Putting the claimed cases to an engine that the auditor names.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::Audit;
use crate::engine::Config;
use crate::record::{Engine, Outcome, Record, Response, Row, Totals};
use crate::run::{KnownFailures, Spec, Subject, declined_tag};
use base::text::counted;
use suite::{Pattern, Selected};

/// How many more times a case is asked when an honest engine's answers to it may vary.
const RETRIES: usize = 10;

/// The claimed engine that each of the auditor's stands for: the only one, or that of its name.
pub fn pair_engines<'a>(
    claim: &'a Record,
    configs: &'a [Config],
) -> Result<Vec<(&'a Engine, &'a Config)>> {
    if let ([engine], [config]) = (&claim.engines[..], configs) {
        return Ok(vec![(engine, config)]);
    }
    let pair = |config: &'a Config| match claim.engine(config.name()) {
        Some(engine) => Ok((engine, config)),
        None => {
            let names: Vec<_> = claim
                .engines
                .iter()
                .map(|engine| engine.name.as_str())
                .collect();
            bail!(
                "the claim has no engine called {}, only {}; give an engine file with one of these as its `name`",
                config.name(),
                names.join(", ")
            )
        }
    };
    configs.iter().map(pair).collect()
}

impl Audit<'_> {
    /// Has `run` ask `config` about the cases of `engine` again, and notes where the facts differ
    /// from the claim. Returns how many cases the engine answered.
    pub fn repeat(
        &mut self,
        engine: &Engine,
        config: &Config,
        run: &dyn Fn(Spec<'_>) -> Record,
    ) -> Result<usize> {
        let claim = self.claim;
        let runs = || claim.runs_of(&engine.name);
        let skips: Vec<Pattern> = runs()
            .flat_map(|run| &run.filters.skips)
            .flat_map(|it| it.parse().map(|it: Pattern| it.exact_in(self.kit)))
            .collect();
        let is_cut_short = runs().any(|run| run.interrupted || run.stopped_after.is_some());
        let is_first_release = runs().all(|run| run.order.is_none());
        let has_declined_tag = |row: &Row| {
            let case = self.suites.get(row.suite()).and_then(|it| it.case(&row.id));
            case.is_some_and(|case| declined_tag(&engine.declined_tags, case).is_some())
        };
        // Nothing is claimed of a case that was skipped, declined by a tag or never reached.
        let is_claimed = |row: &Row| {
            !is_declined(row)
                || !is_cut_short
                    && !has_declined_tag(row)
                    && !skips.iter().any(|skip| skip.matches(&row.id))
        };
        let rows = claim
            .cases
            .iter()
            .zip(0..)
            .filter(|(row, _)| row.engine == engine.name && is_claimed(row));
        let positions: HashMap<_, usize> = rows.map(|(row, at)| (row.id.as_str(), at)).collect();
        let Some(fact) = self.ask(config, &|id| positions.contains_key(id), run)? else {
            return Ok(0);
        };
        self.compare_engines(engine, &fact.engines[0]);

        let claimed = |found: &Row| &claim.cases[positions[found.id.as_str()]];
        let differs = |found: &Row| difference(claimed(found), found, is_first_release);
        // A pass that is listed as flaky has to be seen once. A wrong output may be another each time.
        let may_vary = |found: &Row| {
            let row = claimed(found);
            let digests = row.digests.clone();
            row.flaky
                || row.outcome == Outcome::Failed
                    && differs(&Row {
                        digests,
                        ..found.clone()
                    })
                    .is_none()
        };
        let mut open: BTreeMap<_, _> = fact
            .cases
            .iter()
            .filter(|it| differs(it).is_some())
            .map(|it| (it.id.as_str(), it))
            .collect();
        let differing = open.len();
        // A claim that admits a failure which comes and goes has nothing to gain by it.
        open.retain(|_, found| {
            let row = claimed(found);
            row.outcome != Outcome::Failed || !row.flaky && !row.not_deterministic
        });
        for _ in 0..RETRIES {
            let is_wanted = |id: &str| open.get(id).is_some_and(|found| may_vary(found));
            let Some(again) = self.ask(config, &is_wanted, run)? else {
                break;
            };
            for again in &again.cases {
                let has_varied = again.digests.output != open[again.id.as_str()].digests.output;
                if differs(again).is_none()
                    || claimed(again).outcome == Outcome::Failed && has_varied
                {
                    open.remove(again.id.as_str());
                }
            }
        }
        let varying = differing - open.len();

        let mut declined = BTreeMap::<_, Totals>::new();
        for found in open.into_values() {
            match is_declined(claimed(found)) {
                true => declined
                    .entry(found.suite())
                    .or_default()
                    .add(found.outcome),
                false => self.object(claimed(found), &differs(found).unwrap_or_default()),
            }
        }
        for (suite, totals) in declined {
            self.discrepancies.push(format!(
                "suite {suite}: {} is claimed to decline {}, but the engine at hand takes them on: {}",
                engine.name, counted(totals.cases, "case"), totals.brief()
            ));
        }
        let count = |test: &dyn Fn(&Row, &Row) -> bool| {
            fact.cases.iter().filter(|it| test(claimed(it), it)).count()
        };
        let unlisted = count(&|row, found| row.is_known_failure() && found.known_failure.is_none());
        let reworded = count(&|row, found| {
            row.is_problem() && differs(found).is_none() && row.message != found.message
        });
        for (count, what) in [
            (varying, "had answers that vary from run to run"),
            (
                unlisted,
                "excused by the claim, but not by the known failures at hand",
            ),
            (
                reworded,
                "with another explanation in the claim than in the repeated run",
            ),
        ] {
            self.notes.extend(
                (count > 0)
                    .then(|| format!("{} of {} {what}", counted(count, "case"), engine.name)),
            );
        }
        // The caveats follow the facts, and not what the claim admits.
        for found in &fact.cases {
            let derived = &mut self.derived.cases[positions[found.id.as_str()]];
            derived.duplicates_removed |= found.duplicates_removed;
            if derived.outcome == found.outcome {
                derived.message.clone_from(&found.message);
            }
        }
        Ok(fact.cases.iter().filter(|row| !is_declined(row)).count())
    }

    /// The record of a run of the cases that are wanted, if there are any.
    fn ask(
        &self,
        config: &Config,
        is_wanted: &dyn Fn(&str) -> bool,
        run: &dyn Fn(Spec<'_>) -> Record,
    ) -> Result<Option<Record>> {
        let selected = self.suites.values().map(|&suite| Selected {
            suite,
            cases: suite
                .cases
                .iter()
                .filter(|case| is_wanted(&case.id))
                .collect(),
        });
        let selected: Vec<_> = selected.filter(|it| !it.cases.is_empty()).collect();
        if selected.is_empty() {
            return Ok(None);
        }
        let known_failures = [KnownFailures::of(config, None, self.kit)?];
        let mut spec = Spec::of(self.kit, selected);
        spec.engines.push(Subject::Configured(config));
        spec.known_failures = &known_failures;
        // A claim that the answers are steady is put to the same test, within reason.
        let repeat = self.claim.runs.iter().filter_map(|run| run.repeat).max();
        spec.repeat = repeat
            .and_then(|times| times.min(RETRIES).try_into().ok())
            .unwrap_or(spec.repeat);
        let fact = run(spec);

        // An auditor's broken set-up says nothing about the claim.
        ensure!(
            !fact.runs[0].interrupted,
            "the run was interrupted, so the claim was not repeated"
        );
        let mut asked = fact.cases.iter().filter(|row| row.response.is_some());
        if let Some(first) = asked.clone().next()
            && asked.all(|row| row.response == Some(Response::Unavailable))
        {
            bail!(
                "the claim was not repeated: {}",
                format!("{}\n{}", first.message, first.detail).trim_end()
            );
        }
        Ok(Some(fact))
    }

    fn compare_engines(&mut self, claimed: &Engine, found: &Engine) {
        let name = &claimed.name;
        if let (Some(claimed), Some(found)) = (&claimed.version, &found.version)
            && claimed != found
        {
            self.discrepancies.push(format!(
                "the claim is about {name} {claimed}, but the engine at hand is version {found}"
            ));
        }
        // An engine file states whatever version its author likes.
        let is_checked = found.reported_version.is_some() || found.transport == "in-process";
        match &claimed.version {
        None => self.notes.push(format!("the claim names no version of {name}, so it was not checked that this is the same engine")),
        Some(_) if is_checked => {}
        Some(version) => self.notes.push(format!("the version {version} could not be checked: the engine at hand does not report its own")),
    }
        let settings = [
            ("emits", claimed.emits.clone(), found.emits.clone()),
            (
                "canonicalizer",
                claimed.canonicalizer.as_str().to_owned(),
                found.canonicalizer.as_str().to_owned(),
            ),
            (
                "rejectStatuses",
                json!(claimed.reject_statuses).to_string(),
                json!(found.reject_statuses).to_string(),
            ),
        ];
        for (member, claimed, found) in settings {
            if claimed != found {
                self.discrepancies.push(format!(
                "the claim gives `{member}` of {name} as {claimed}, but for the engine at hand it is {found}"
            ));
            }
        }
    }
}

/// Whether the row says that the engine was not asked, although the case is sound.
fn is_declined(row: &Row) -> bool {
    row.outcome == Outcome::Untested && row.response.is_none()
}

/// The first thing that `claimed` asserts and that `found` does not bear out.
fn difference(claimed: &Row, found: &Row, is_first_release: bool) -> Option<String> {
    // The first release let a match pass although it had removed duplicates, and said so.
    let was_let_pass =
        is_first_release && claimed.duplicates_removed && found.outcome == Outcome::Untested;
    let outcome = if was_let_pass && found.duplicates_removed {
        Outcome::Passed
    } else {
        found.outcome
    };
    if claimed.outcome != outcome {
        let why = if found.message.is_empty() {
            String::new()
        } else {
            format!(": {}", found.message)
        };
        return Some(format!(
            "claimed {}, in fact {outcome}{why}",
            claimed.outcome
        ));
    }
    // An engine may decline a syntax before it is asked, or by its answers.
    if is_declined(claimed) && found.response == Some(Response::Unsupported) {
        return None;
    }
    // The first release saw fewer kinds of duplicates, which matters only to a pass.
    let members = |row: &Row| {
        [
            ("response", json!(row.response)),
            ("check", json!(row.check)),
            (
                "duplicatesRemoved",
                json!(row.duplicates_removed && (outcome == Outcome::Passed || !is_first_release)),
            ),
            ("outputUnreadable", json!(row.output_unreadable)),
            ("digests.output", json!(row.digests.output)),
        ]
    };
    let mut pairs = members(claimed).into_iter().zip(members(found));
    let ((member, claimed), (_, found)) = pairs.find(|(claimed, found)| claimed != found)?;
    Some(format!(
        "the claim gives `{member}` as {claimed}, but in fact it is {found}"
    ))
}

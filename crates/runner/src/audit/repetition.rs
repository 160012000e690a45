//! Putting the claimed cases to an engine that the auditor names.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use base::text::counted;
use serde_json::json;
use suite::{Selected, Selection};

use super::Audit;
use crate::engine::Config;
use crate::record::{Engine, Outcome, Record, Response, Row, RunSpec, Totals};
use crate::run::{Runner, declined_tag};

/// A claim that the answers are steady is put to the same test, up to this many rounds.
const MOST_ROUNDS: usize = 10;

/// The claimed engine that each of the auditor's stands for: the only one, or that of its name.
pub fn pair_engines<'a>(
    claim: &'a Record,
    configs: &'a [Config],
) -> Result<Vec<(&'a Engine, &'a Config)>> {
    if let ([engine], [config]) = (&claim.engines[..], configs) {
        return Ok(vec![(engine, config)]);
    }
    let mut pairs = Vec::new();
    for config in configs {
        // Releases differ in what they call an engine that is only a command.
        let command = config
            .description()
            .command
            .filter(|_| config.file.is_none());
        let has_command = |engine: &&Engine| command.is_some() && engine.command == command;
        let named = claim.engine(config.name());
        let Some(engine) = named.or_else(|| claim.engines.iter().find(has_command)) else {
            let names = Vec::from_iter(claim.engines.iter().map(|engine| engine.name.as_str()));
            bail!(
                "the claim has no engine called {}, only {}; give an engine file with one of these as its `name`",
                config.name(),
                names.join(", ")
            );
        };
        pairs.push((engine, config));
    }
    Ok(pairs)
}

impl<'a> Audit<'a> {
    /// Asks the auditor's engine, which is the one of `runner`, about the cases of the claimed
    /// `engine`, and notes where the facts differ from the claim. Returns how many it answered.
    pub fn repeat(&mut self, engine: &Engine, runner: Runner<'_>) -> Result<usize> {
        let positions = self.positions_to_repeat(engine);
        let mut selected = Vec::new();
        for &suite in self.suites.values() {
            let cases = suite
                .cases
                .iter()
                .filter(|case| positions.contains_key(&*case.id));
            let cases = Vec::from_iter(cases);
            if !cases.is_empty() {
                selected.push(Selected { suite, cases });
            }
        }
        if selected.is_empty() {
            return Ok(0);
        }
        let rounds = self
            .claim
            .runs_of(&engine.name)
            .map(|run| run.spec.rounds());
        let rounds = rounds.max().unwrap_or(1);
        if rounds > MOST_ROUNDS {
            self.notes.push(format!(
                "the claim says that each case was run {rounds} times; {MOST_ROUNDS} were tried"
            ));
        }
        let spec = RunSpec {
            repeat: rounds.min(MOST_ROUNDS).try_into().ok(),
            ..runner.spec.clone()
        };
        let cases = selected.iter().flat_map(|it| &it.cases);
        let claimed = cases.map(|case| Arc::clone(&self.claim.cases[positions[&*case.id]]));
        let fact = Runner {
            spec: &spec,
            repeated: &Vec::from_iter(claimed),
            ..runner
        }
        .run_cases(&selected, &[])
        .0;
        ensure_was_asked(&fact)?;

        self.compare_engines(engine, &fact.engines[0]);
        let answered = fact.rows().filter(|row| !is_declined(row)).count();
        self.compare_rows(engine, fact.cases, &positions);
        let mut runs = self.derived.runs.iter_mut();
        if let Some(run) = runs.find(|run| run.engines.contains(&engine.name)) {
            for mut error in fact.runs[0].problems.clone() {
                error.engine.clone_from(&engine.name);
                run.problems.push(error);
            }
        }
        Ok(answered)
    }

    /// The position in the claim of each row that says something of the engine. A case that was
    /// skipped or never reached says nothing. That the engine declines one is a claim like any other.
    fn positions_to_repeat(&self, engine: &Engine) -> HashMap<&'a str, usize> {
        let runs = Vec::from_iter(self.claim.runs_of(&engine.name));
        let is_cut_short = runs
            .iter()
            .any(|run| run.interrupted || run.stopped_after.is_some());
        let skips = runs.iter().flat_map(|run| run.spec.filters.skips.clone());
        let skipped = Selection {
            skips: skips.collect(),
            ..Selection::default()
        }
        .exact_in(self.kit);
        let mut positions = HashMap::new();
        for (position, row) in self.claim.cases.iter().enumerate() {
            let is_skipped = || skipped.skips.iter().any(|skip| skip.matches(&row.id));
            let was_not_reached = || is_cut_short && !self.is_said_to_decline(engine, row);
            let says_nothing = is_declined(row) && (is_skipped() || was_not_reached());
            if row.engine == engine.name && !says_nothing {
                positions.insert(&*row.id, position);
            }
        }
        positions
    }

    /// Whether the claim's description of the engine rules the case out, by its syntax or a tag.
    fn is_said_to_decline(&self, engine: &Engine, row: &Row) -> bool {
        let Some(suite) = self.suites.get(row.suite()) else {
            return false;
        };
        let lacks_syntax = |syntaxes: &Vec<String>| !syntaxes.contains(&suite.manifest.syntax);
        let has_tag = |case| declined_tag(&engine.declined_tags, case).is_some();
        engine.syntaxes.as_ref().is_some_and(lacks_syntax)
            || suite.case(&row.id).is_some_and(has_tag)
    }

    fn compare_rows(
        &mut self,
        engine: &Engine,
        rows: Vec<Arc<Row>>,
        positions: &HashMap<&str, usize>,
    ) {
        let (mut varying, mut unlisted, mut otherwise) = (0, 0, 0);
        let mut taken_on = BTreeMap::<_, Totals>::new();
        for mut found in rows {
            let position = positions[&*found.id];
            let claimed = &self.claim.cases[position];
            if claimed.outcome == found.outcome {
                unlisted += usize::from(claimed.is_known_failure() && !found.is_known_failure());
                otherwise += usize::from(claimed.is_problem() && !fails_alike(claimed, &found));
                if let Some(difference) = other_pass(claimed, &found) {
                    self.object(claimed, &difference);
                }
                // From here on, the audit goes by what it has seen.
                if found != *claimed {
                    let row = Arc::make_mut(&mut found);
                    row.engine.clone_from(&engine.name);
                    row.times_asked = claimed.times_asked;
                }
                self.derived.cases[position] = found;
            } else if claimed.outcome == Outcome::Failed
                && (claimed.flaky || claimed.not_deterministic)
            {
                // A claim that admits a failure which comes and goes has nothing to gain by it.
                varying += 1;
            } else if is_declined(claimed) {
                taken_on
                    .entry(claimed.suite())
                    .or_default()
                    .add(found.outcome);
            } else {
                let mut difference =
                    format!("claimed {}, in fact {}", claimed.outcome, found.outcome);
                if !found.message.is_empty() {
                    difference += &format!(": {}", found.message);
                }
                self.object(claimed, &difference);
            }
        }
        let name = &engine.name;
        for (suite, totals) in taken_on {
            self.discrepancies.push(format!(
                "suite {suite}: {name} is claimed to decline {}, but your engine does not: {}",
                counted(totals.cases, "case"),
                totals.brief()
            ));
        }
        for (count, what) in [
            (varying, "had answers that vary from run to run"),
            (
                unlisted,
                "listed as a known failure in the claim, but not in your list",
            ),
            (otherwise, "failed in another way than the claim says"),
        ] {
            if count > 0 {
                self.notes
                    .push(format!("{} of {name} {what}", counted(count, "case")));
            }
        }
    }

    fn compare_engines(&mut self, claimed: &Engine, found: &Engine) {
        let name = &claimed.name;
        if let (Some(claimed), Some(found)) = (&claimed.version, &found.version)
            && claimed != found
        {
            self.discrepancies.push(format!(
                "the claim is about {name} {claimed}, but your engine is version {found}"
            ));
        }
        // An engine file states whatever version its author likes.
        let is_checked = found.reported_version.is_some() || found.transport == "in-process";
        match &claimed.version {
        None => self.notes.push(format!("the claim names no version of {name}, so it was not checked that this is the same engine")),
        Some(_) if is_checked => {}
        Some(version) => self.notes.push(format!("the version {version} could not be checked: your engine does not report its own")),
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
                "the claim gives `{member}` of {name} as {claimed}, but for your engine it is {found}"
            ));
            }
        }
    }
}

/// Whether the row says that the engine was not asked, although the case is sound.
fn is_declined(row: &Row) -> bool {
    row.outcome == Outcome::Untested && row.response.is_none()
}

/// An auditor's broken set-up says nothing about the claim.
fn ensure_was_asked(fact: &Record) -> Result<()> {
    ensure!(
        !fact.runs[0].interrupted,
        "the run was interrupted, so the claim was not repeated"
    );
    let mut asked = fact.cases.iter().filter(|row| row.response.is_some());
    if let Some(first) = asked.clone().next()
        && asked.all(|row| row.response == Some(Response::Unavailable))
    {
        let why = format!("{}\n{}", first.message, first.detail);
        bail!("the claim was not repeated: {}", why.trim_end());
    }
    Ok(())
}

fn fails_alike(claimed: &Row, found: &Row) -> bool {
    // If the same expected result has another digest, the claim is in an earlier version of the
    // canonical form, and the digests of the outputs cannot be compared.
    let is_same_form = claimed.digests.expected == found.digests.expected;
    claimed.response == found.response
        && claimed.check == found.check
        && (claimed.digests.output == found.digests.output || !is_same_form)
}

/// A pass says more if it names a check, so that must be the one which the engine names.
fn other_pass(claimed: &Row, found: &Row) -> Option<String> {
    (claimed.outcome == Outcome::Passed && claimed.check != found.check).then(|| {
        format!(
            "the claim gives `check` as {}, but in fact it is {}",
            json!(claimed.check),
            json!(found.check)
        )
    })
}

//! Whether a claim agrees with itself and with the suites at hand.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Audit;
use super::rows::{self, Circumstances};
use crate::assessment::Assessment;
use crate::record::{self, Canonicalizer, Outcome, Problem, Record, Response, Row, Run};
use crate::run::{describe_case, describe_suite};
use base::text::counted;
use suite::{CaseKind, Edition, Kit, Suite};

/// The position in the claim of each row, by its engine and case.
type Positions<'a> = HashMap<(&'a str, &'a str), usize>;

impl<'a> Audit<'a> {
    /// Checks all that can be checked without the engine.
    pub fn of(claim: &'a Record, kit: &'a Kit) -> Result<Self> {
        let mut audit = Self {
            claim,
            kit,
            suites: BTreeMap::new(),
            derived: claim.clone(),
            discrepancies: claim.flaws(),
            notes: Vec::new(),
            changes: Vec::new(),
        };
        audit
            .discrepancies
            .extend(Assessment::of(claim).misstatements());
        for engine in &claim.engines {
            if engine.emits != "cxtm" && engine.canonicalizer == Canonicalizer::Engine {
                let (name, emits) = (&engine.name, &engine.emits);
                audit.discrepancies.push(format!(
                    "{name} emits {emits}, so it did not write the canonical form itself"
                ));
            }
        }
        // The rows of a suite that is not the one at hand would each say so again.
        for (position, claimed) in claim.suites.iter().enumerate() {
            if let Some(suite) = audit.same_suite(claimed)? {
                audit.derived.suites[position] = describe_suite(suite);
                audit.suites.insert(&claimed.id, suite);
            }
        }
        audit.origins();
        audit.rows();
        audit.rejections();
        audit.runs();

        for engine in &claim.engines {
            let is_claimed = |id: &&str| {
                claim
                    .runs_of(&engine.name)
                    .any(|run| run.suites.contains(*id))
            };
            let others: Vec<_> = kit.ids().filter(|id| !is_claimed(id)).collect();
            if !others.is_empty() {
                audit.notes.push(format!(
                    "{} was not run on the suites {}",
                    engine.name,
                    others.join(", ")
                ));
            }
        }
        Ok(audit)
    }

    /// The suite at hand, if it has the claimed one's cases.
    fn same_suite(&mut self, claimed: &record::Suite) -> Result<Option<&'a Suite>> {
        let id = &claimed.id;
        let mut object = |discrepancy: &str| {
            self.discrepancies
                .push(format!("suite {id}: {discrepancy}"))
        };
        let Some(current) = self.kit.any_version(id).transpose()? else {
            object("there is no such suite here; give its --root, --preset or --manifest");
            return Ok(None);
        };
        let stated = claimed.edition.filter(|_| current.edition.is_some());
        let stated = stated
            .map(|number| self.kit.root.catalog.edition(number))
            .transpose()
            .context("the claim needs a later kit")?;
        let versions = || [current].into_iter().chain(self.kit.other_versions(id));
        let fits = |suite: &&Suite| {
            suite.digest() == claimed.digest && stated.is_none_or(|it| suite.edition == Some(it))
        };
        // Two editions may have the same cases and differ only in how they describe them.
        let suite = versions().filter(fits).min_by_key(|suite| {
            let truth = describe_suite(suite);
            let is_named_alike = claimed.title == truth.title && claimed.criteria == truth.criteria;
            (!is_named_alike, reworded_rows(self.claim, suite))
        });
        let Some(suite) = suite else {
            let current = versions()
                .find(|it| stated.is_some() && it.edition == stated)
                .unwrap_or(current);
            object(&format!(
                "the claim is about another suite ({}, {}) than yours ({}, {}){}",
                claimed.digest,
                counted(claimed.cases, "case"),
                current.digest(),
                counted(current.cases.len(), "case"),
                other_options(claimed, &describe_suite(current)),
            ));
            return Ok(None);
        };
        let truth = describe_suite(suite);
        if claimed.cases != truth.cases {
            object(&format!(
                "it has {}, not {}",
                counted(truth.cases, "case"),
                claimed.cases
            ));
        }
        let agreements = [
            ("title", claimed.title == truth.title),
            ("standard", claimed.standard == truth.standard),
            ("base IRI", claimed.base == truth.base),
            ("comparison", claimed.caveat == truth.caveat),
            ("list of criteria", claimed.criteria == truth.criteria),
        ];
        for (what, _) in agreements.into_iter().filter(|(_, agrees)| !agrees) {
            object(&format!("the claim gives it another {what} than it has"));
        }
        if suite.is_superseded
            || suite.edition.map(Edition::number) < current.edition.map(Edition::number)
        {
            self.changes
                .extend(super::editions::changes(self.claim, suite, current));
        }
        Ok(Some(suite))
    }

    /// A commit that the claim names must be the one at hand, where that is known.
    fn origins(&mut self) {
        for suite in &self.claim.suites {
            let (id, Some(claimed)) = (&suite.id, &suite.origin) else {
                continue;
            };
            let (commit, repository) = (&claimed.commit, &claimed.repository);
            let named = format!("suite {id}: the claim names the commit {commit} of {repository}");
            match &self.kit.origin {
                None => self.notes.push(format!(
                    "{named}; its cases were compared with your copy, whose commit is not known"
                )),
                Some(found) if (&found.commit, &found.repository) != (commit, repository) => {
                    self.discrepancies.push(format!(
                        "{named}, but the preset has {} of {}; to audit another commit, give a checkout of it as --root",
                        found.commit, found.repository
                    ));
                }
                Some(_) => {}
            }
        }
    }

    /// Every case that a run's filters select must have a true row, and no other case may.
    fn rows(&mut self) {
        let claim = self.claim;
        let keys = claim.cases.iter().map(|row| (&*row.engine, &*row.id));
        let mut unaccounted: Positions<'_> = keys.zip(0..).collect();
        let mut is_whole = true;
        for run in &claim.runs {
            is_whole &= self.rows_of(run, &mut unaccounted);
        }
        for &position in unaccounted.values() {
            self.set_message(position, "for no reason that could be checked");
        }
        for row in &claim.cases {
            let Some(suite) = self.suites.get(row.suite()) else {
                continue;
            };
            match suite.case(&row.id) {
                None => self.object(row, "the suite has no such case"),
                Some(_) if is_whole && unaccounted.contains_key(&(&*row.engine, &*row.id)) => {
                    self.object(row, "no run in the claim selected this case");
                }
                Some(_) => {}
            }
        }
        let reworded: usize = self
            .suites
            .values()
            .map(|suite| reworded_rows(claim, suite))
            .sum();
        if reworded > 0 {
            self.notes.push(format!(
                "the claim describes or tags {} differently from your copy of the suites; go by `cxtm show CASE`",
                counted(reworded, "case")
            ));
        }
    }

    /// Checks the rows of one run, and takes them out of `positions`. False if it is not known
    /// which they are.
    fn rows_of(&mut self, run: &'a Run, positions: &mut Positions<'a>) -> bool {
        let claim = self.claim;
        let selection = run.spec.filters.clone().exact_in(self.kit);
        let mut suites: Vec<_> = run
            .suites
            .iter()
            .filter_map(|id| self.suites.get(id.as_str()).copied())
            .collect();
        // A shard's cases depend on all of its suites.
        if suites.len() < run.suites.len() && selection.shard.is_some() {
            return false;
        }
        suites.sort_by_key(|suite| &suite.id);
        suites.dedup_by_key(|suite| &suite.id);
        let (selected, _) = selection.pick(&suites);
        for engine in run.engines.iter().filter_map(|name| claim.engine(name)) {
            let failures = claim
                .rows_of(&engine.name)
                .filter(|row| row.counts_against())
                .count();
            for selected in &selected {
                let cases = selected.cases.iter();
                let found: Vec<_> = cases
                    .map(|&case| (case, positions.remove(&(&*engine.name, &*case.id))))
                    .collect();
                let was_asked = found
                    .iter()
                    .filter_map(|(_, at)| *at)
                    .any(|at| claim.cases[at].response.is_some());
                for (case, position) in found {
                    let Some(position) = position else {
                        let case = self.case_of(&engine.name, &case.id);
                        self.discrepancies.push(format!(
                            "{case}: the run selected it, but its result is missing"
                        ));
                        continue;
                    };
                    let (row, suite, skip) =
                        (&claim.cases[position], selected.suite, selection.skip(case));
                    let circumstances = Circumstances {
                        run,
                        engine,
                        suite,
                        case,
                        skip,
                        was_asked,
                        failures,
                    };
                    if let Some(discrepancy) = rows::discrepancy(row, &circumstances) {
                        self.object(row, &discrepancy);
                    }
                    if row.outcome == Outcome::Untested {
                        let why = rows::why_untested(row, &circumstances);
                        self.set_message(position, why.as_deref().unwrap_or("for no reason"));
                    }
                }
            }
        }
        true
    }

    fn set_message(&mut self, position: usize, message: &str) {
        let row = &mut self.derived.cases[position];
        if row.message.as_str() != message {
            Arc::make_mut(row).message = message.into();
        }
    }

    /// What each run left out is found anew. An error that it admits stays, as a quotation.
    fn runs(&mut self) {
        for run in &mut self.derived.runs {
            let mut not_run = self.kit.not_run(&[]);
            for suite in run
                .suites
                .iter()
                .filter_map(|id| self.suites.get(id.as_str()))
            {
                not_run.extend(suite.not_run.iter().cloned());
                not_run.extend(cases_passed_over(self.kit, suite));
            }
            let more = run.not_run.len().saturating_sub(not_run.len());
            if more > 0 {
                not_run.push(format!(
                    "the claim names {} not run",
                    counted(more, "more file")
                ));
            }
            run.not_run = not_run;
            for error in &mut run.problems {
                let message = format!("the claim says, unchecked: {error}");
                error.problem = Problem::Untyped { message };
            }
        }
    }

    /// An engine that reads no valid case has not earned its rejections.
    fn rejections(&mut self) {
        for ((engine, id), rows) in self.claim.groups() {
            let Some(suite) = self.suites.get(id) else {
                continue;
            };
            let valid = rows.iter().filter(|row| row.kind != CaseKind::Invalid);
            // A valid case that is neither broken nor answered may have been accepted in a probe.
            let is_refusal = |row: &&&Row| match row.response {
                None => row.outcome == Outcome::CantTell,
                Some(_) => !row.earns_rejections(),
            };
            let all_valid = suite
                .cases
                .iter()
                .filter(|case| case.kind() != CaseKind::Invalid && case.why_unknown().is_none())
                .count();
            let is_passed_rejection = |row: &&&Row| {
                row.outcome == Outcome::Passed && row.response == Some(Response::Rejected)
            };
            let passes = rows.iter().filter(is_passed_rejection).count();
            if passes > 0 && valid.filter(is_refusal).count() == all_valid {
                self.discrepancies.push(format!(
                    "suite {id}: {engine} accepted no valid case with a readable result, so its {} cannot have passed",
                    counted(passes, "rejection")
                ));
            }
        }
    }
}

/// What may make a suite with the same files read otherwise, as the end of a sentence.
fn other_options(claimed: &record::Suite, found: &record::Suite) -> String {
    let address = match &claimed.published_at {
        same if *same == found.published_at => None,
        Some(address) => Some(format!(
            "; the claim was made with --published-at {address}"
        )),
        None => Some("; the claim was made without --published-at".to_owned()),
    };
    let comparison = match (&claimed.caveat, &found.caveat) {
        (Some(caveat), None) => Some(format!("; only in the claim, {caveat}")),
        (None, Some(caveat)) => Some(format!("; only in yours, {caveat}")),
        _ => None,
    };
    address.into_iter().chain(comparison).collect()
}

fn words(row: &Row) -> ([&str; 4], &[String]) {
    (
        [&row.description, &row.spec, &row.evidence, &row.note],
        &row.tags,
    )
}

/// How many of the suite's cases the claim describes in other words.
fn reworded_rows(claim: &Record, suite: &Suite) -> usize {
    let mut reworded = HashSet::new();
    for row in claim.cases.iter().filter(|row| row.suite() == suite.id) {
        if suite
            .case(&row.id)
            .is_some_and(|case| words(row) != words(&describe_case(case)))
        {
            reworded.insert(&row.id);
        }
    }
    reworded.len()
}

/// The cases that the files hold, if the claim's digest is of a reading that leaves some out.
fn cases_passed_over(kit: &Kit, claimed: &Suite) -> Option<String> {
    let current = kit
        .suite(&claimed.id)
        .ok()
        .filter(|it| it.edition.is_none() && !claimed.is_superseded)?;
    let mut passed_over = current
        .cases
        .iter()
        .filter(|case| claimed.case(&case.id).is_none());
    let first = passed_over.next()?;
    Some(format!(
        "it left out the {} in subfolders of {}, such as {}",
        counted(1 + passed_over.count(), "case"),
        claimed.id,
        first.id
    ))
}

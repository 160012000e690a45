//! Whether a claim agrees with itself and with the suites at hand.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use indexmap::IndexMap;

use super::rows::{self, Circumstances};
use super::{Findings, case_of};
use crate::base::text::counted;
use crate::record::{self, Canonicalizer, Outcome, Record, Row, RowKind, Run};
use crate::run::{describe_case, describe_suite, partial_support};
use crate::suite::{CaseKind, Kit, Pattern, Selection, Shard, Suite};

/// Checks all that can be checked without the engine.
pub(crate) fn check(claim: &Record, kit: &Kit) -> Result<Findings> {
    let mut findings = Findings {
        discrepancies: claim.flaws(),
        notes: Vec::new(),
    };
    findings.discrepancies.extend(claim.miscount());
    for engine in &claim.engines {
        if engine.emits != "cxtm" && engine.canonicalizer == Canonicalizer::Engine {
            let (name, emits) = (&engine.name, &engine.emits);
            findings.discrepancies.push(format!(
                "{name} emits {emits}, so it did not write the canonical form itself"
            ));
        }
    }
    // The rows of a suite that is not the one at hand would each say so again.
    let mut suites = HashMap::new();
    for claimed in &claim.suites {
        if let Some(suite) = same_suite(claimed, kit, &mut findings)? {
            suites.insert(claimed.id.as_str(), suite);
        }
    }
    let mut audit = Audit {
        claim,
        suites,
        findings,
    };
    audit.rows();
    audit.rejections();

    for engine in &claim.engines {
        let is_claimed = |id: &&str| claim.suites_of(&engine.name).any(|suite| suite.id == *id);
        let others: Vec<_> = kit.ids().filter(|id| !is_claimed(id)).collect();
        if !others.is_empty() {
            audit.findings.notes.push(format!(
                "{} was not run on the suites {}",
                engine.name,
                others.join(", ")
            ));
        }
    }
    Ok(audit.findings)
}

/// The suite at hand, if it has the claimed one's cases.
fn same_suite<'k>(
    claimed: &record::Suite,
    kit: &'k Kit,
    findings: &mut Findings,
) -> Result<Option<&'k Suite>> {
    let id = &claimed.id;
    let mut report = |discrepancy: String| {
        findings
            .discrepancies
            .push(format!("suite {id}: {discrepancy}"))
    };
    if !kit.ids().any(|known| known == id) {
        report("there is no such suite at hand; --root names a folder of suites".to_owned());
        return Ok(None);
    }
    let suite = kit.suite(id)?;
    let true_suite = describe_suite(suite);
    if claimed.digest != true_suite.digest {
        report(format!(
            "the claim is about another suite ({}, {}) than the one at hand ({}, {})",
            claimed.digest,
            counted(claimed.cases, "case"),
            true_suite.digest,
            counted(true_suite.cases, "case"),
        ));
        return Ok(None);
    }
    if claimed.cases != true_suite.cases {
        report(format!(
            "it has {}, not {}",
            counted(true_suite.cases, "case"),
            claimed.cases
        ));
    }
    let agreements = [
        ("title", claimed.title == true_suite.title),
        ("standard", claimed.standard == true_suite.standard),
        ("base IRI", claimed.base == true_suite.base),
        ("list of criteria", claimed.criteria == true_suite.criteria),
    ];
    for (what, _) in agreements.into_iter().filter(|(_, agrees)| !agrees) {
        report(format!("the claim gives it another {what} than it has"));
    }
    Ok(Some(suite))
}

struct Audit<'a> {
    claim: &'a Record,
    suites: HashMap<&'a str, &'a Suite>,
    findings: Findings,
}

impl<'a> Audit<'a> {
    /// Every case that a run's filters select must have a true row, and no other case may.
    fn rows(&mut self) {
        let claim = self.claim;
        let mut unaccounted: IndexMap<_, _> = claim
            .cases
            .iter()
            .map(|row| ((&*row.engine, &*row.id), row))
            .collect();
        let mut is_whole = true;
        for run in &claim.runs {
            is_whole &= self.run(run, &mut unaccounted);
        }
        let mut reworded = HashSet::new();
        for row in &claim.cases {
            let Some(suite) = self.suites.get(row.suite()) else {
                continue;
            };
            match suite.case(&row.id).map(describe_case) {
                None => self
                    .findings
                    .about(claim, row, "the suite has no such case"),
                Some(_) if is_whole && unaccounted.contains_key(&(&*row.engine, &*row.id)) => {
                    self.findings
                        .about(claim, row, "no run in the claim selected this case");
                }
                Some(truth) if words(row) != words(&truth) => drop(reworded.insert(&row.id)),
                Some(_) => {}
            }
        }
        if !reworded.is_empty() {
            self.findings.notes.push(format!(
                "the claim describes or tags {} otherwise than the suites at hand; go by `cxtm show CASE`",
                counted(reworded.len(), "case")
            ));
        }
    }

    /// Checks the rows of one run, and takes them out of `rows`. False if it is not known which
    /// they are.
    fn run(&mut self, run: &'a Run, rows: &mut IndexMap<(&'a str, &'a str), &'a Row>) -> bool {
        let selection = match selection(run) {
            Ok(selection) => selection,
            Err(error) => {
                self.findings
                    .discrepancies
                    .push(format!("no run can have had these filters: {error:#}"));
                return false;
            }
        };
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
        for engine in run
            .engines
            .iter()
            .filter_map(|name| self.claim.engine(name))
        {
            for selected in &selected {
                let found = selected
                    .cases
                    .iter()
                    .map(|&case| (case, rows.swap_remove(&(&*engine.name, &*case.id))));
                let found: Vec<_> = found.collect();
                let was_asked = found
                    .iter()
                    .any(|(_, row)| row.is_some_and(|row| row.response.is_some()));
                // Joining records may rename an engine, but does not reword the errors.
                if let Some(error) = partial_support(found.iter().filter_map(|(_, row)| *row))
                    && !run.errors.iter().any(|stated| stated.ends_with(&error))
                {
                    self.findings.discrepancies.push(format!(
                        "{} {error}, but the claim lacks the error with which such a run ends",
                        engine.name
                    ));
                }
                for (case, row) in found {
                    let Some(row) = row else {
                        let case = case_of(self.claim, &engine.name, &case.id);
                        self.findings.discrepancies.push(format!(
                            "{case}: the run selected it, but its result is missing"
                        ));
                        continue;
                    };
                    let is_skipped = selection.skip(case).is_some();
                    let circumstances = Circumstances {
                        run,
                        engine,
                        is_skipped,
                        was_asked,
                    };
                    if let Some(discrepancy) =
                        rows::discrepancy(row, selected.suite, case, &circumstances)
                    {
                        self.findings.about(self.claim, row, &discrepancy);
                    }
                }
            }
        }
        true
    }

    /// An engine that reads no valid case has not earned its rejections.
    fn rejections(&mut self) {
        for ((engine, id), rows) in self.claim.groups() {
            let Some(suite) = self.suites.get(id) else {
                continue;
            };
            let (invalid, valid): (Vec<&Row>, Vec<&Row>) =
                rows.iter().partition(|row| row.kind == RowKind::Invalid);
            // A valid case that is neither broken nor answered may have been accepted in a probe.
            let is_refusal = |row: &&&Row| match row.response {
                None => row.outcome == Outcome::CantTell,
                Some(_) => !row.earns_rejections(),
            };
            let all_valid = suite
                .cases
                .iter()
                .filter(|case| case.kind != CaseKind::Invalid)
                .count();
            let passes = invalid
                .iter()
                .filter(|row| row.outcome == Outcome::Passed)
                .count();
            if passes > 0 && valid.iter().filter(is_refusal).count() == all_valid {
                self.findings.discrepancies.push(format!(
                    "suite {id}: {engine} accepted no valid case with a readable result, so its {} cannot have passed",
                    counted(passes, "rejection")
                ));
            }
        }
    }
}

fn words(row: &Row) -> (&str, &[String], &str, &str) {
    (&row.description, &row.tags, &row.spec, &row.note)
}

fn selection(run: &Run) -> Result<Selection> {
    let patterns = |texts: &[String]| {
        texts
            .iter()
            .map(|text| text.parse())
            .collect::<Result<Vec<Pattern>, _>>()
    };
    let shard = run.filters.shard.map(|shard| {
        let text = format!("{}/{}", shard.index, shard.count);
        text.parse::<Shard>()
            .ok()
            .with_context(|| format!("there is no shard {text}"))
    });
    Ok(Selection {
        suites: run.suites.clone(),
        cases: patterns(&run.filters.cases)?,
        tags: run.filters.tags.clone(),
        skips: patterns(&run.filters.skips)?,
        shard: shard.transpose()?,
    })
}

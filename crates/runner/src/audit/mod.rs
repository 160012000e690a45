//! Checking saved records: against the suites, against the engine, and against each other.
//!
//! A record may come from anyone. Nothing in one is ever run, opened or fetched.

mod agreement;
mod changes;
mod consistency;
mod editions;
mod repetition;
mod rows;

use std::collections::{BTreeMap, BTreeSet};

pub use changes::{Change, Changes};
pub use repetition::pair_engines;

use crate::assessment::Assessment;
use crate::record::{Record, Row};
use suite::{Edition, Kit, Suite};

/// An audit of a claim, and what it has found so far.
pub struct Audit<'a> {
    claim: &'a Record,
    kit: &'a Kit,
    /// The suites at hand that have the digests which the claim gives.
    suites: BTreeMap<&'a str, &'a Suite>,
    /// The claim with all that the audit has found out put in place of the claim's own words.
    derived: Record,
    discrepancies: Vec<String>,
    /// What a reader should know, though an honest claim may have it.
    notes: Vec<String>,
    /// How the suites at hand differ from the edition that is claimed, if that is an earlier one.
    pub changes: Vec<String>,
}

impl Audit<'_> {
    /// The audit's own assessment, from the suites at hand and from any repeated run.
    pub fn assessment(&self) -> Assessment<'_> {
        Assessment::of(&self.derived)
    }

    /// The claim holds only if there are none.
    pub fn discrepancies(&self) -> Vec<String> {
        let omissions = agreement::omissions(&Assessment::of(self.claim), &self.assessment());
        [self.discrepancies.clone(), omissions].concat()
    }

    /// What the claim leaves out or excuses, in words that its author did not choose.
    pub fn caveats(&self) -> Vec<String> {
        [self.assessment().caveats(), self.notes.clone()].concat()
    }

    /// The editions of the built-in suites that the claim is about.
    pub fn editions(&self) -> BTreeSet<u32> {
        self.suites
            .values()
            .filter_map(|suite| suite.edition)
            .map(Edition::number)
            .collect()
    }

    /// Whether the claim is about this suite of a manifest as an earlier release read it.
    pub fn is_superseded(&self, suite: &str) -> bool {
        self.suites.get(suite).is_some_and(|it| it.is_superseded)
    }

    fn object(&mut self, row: &Row, discrepancy: &str) {
        let case = self.case_of(&row.engine, &row.id);
        self.discrepancies.push(format!("{case}: {discrepancy}"));
    }

    /// A case's id, with the engine if there is a choice.
    fn case_of(&self, engine: &str, id: &str) -> String {
        match self.claim.engines.len() {
            1 => id.to_owned(),
            _ => format!("{id} on {engine}"),
        }
    }
}

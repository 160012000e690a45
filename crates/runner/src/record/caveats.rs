//! What a record's totals do not say, in words for whoever relies on them.

use indexmap::{IndexMap, IndexSet};

use super::{Canonicalizer, Engine, Outcome, Record, Row, Run, Suite};
use base::text::counted;

impl Record {
    /// What the record leaves out or excuses, a sentence each.
    pub fn caveats(&self) -> Vec<String> {
        let mut caveats = IndexSet::new();
        for engine in &self.engines {
            let prefix = if self.engines.len() > 1 {
                format!("{}: ", engine.name)
            } else {
                String::new()
            };
            caveats.extend(
                self.caveats_of(engine)
                    .into_iter()
                    .map(|caveat| format!("{prefix}{caveat}")),
            );
        }
        let errors = self.runs.iter().flat_map(|run| &run.errors);
        caveats.extend(errors.map(|error| format!("the run ended with an error: {error}")));
        Vec::from_iter(caveats)
    }

    /// How many cases of the suites that an engine was run on have no row.
    pub fn left_out(&self, engine: &str) -> usize {
        let cases = self
            .suites_of(engine)
            .fold(0, |sum: usize, suite| sum.saturating_add(suite.cases));
        cases.saturating_sub(self.rows_of(engine).count())
    }

    /// Whether the suites that an engine was run on hold cases, or what look like cases, without a row.
    pub fn is_partial(&self, engine: &str) -> bool {
        self.left_out(engine) > 0 || self.runs_of(engine).any(|run| !run.not_run.is_empty())
    }

    /// The suites that an engine was run on, in whole or in part.
    pub fn suites_of<'a>(&'a self, engine: &'a str) -> impl Iterator<Item = &'a Suite> {
        self.suites.iter().filter(|suite| {
            self.runs_of(engine)
                .any(|run| run.suites.contains(&suite.id))
        })
    }

    pub fn runs_of<'a>(&'a self, engine: &'a str) -> impl Iterator<Item = &'a Run> + Clone {
        self.runs
            .iter()
            .filter(move |run| run.engines.iter().any(|name| name == engine))
    }

    fn caveats_of(&self, engine: &Engine) -> Vec<String> {
        let (rows, runs) = (self.rows_of(&engine.name), self.runs_of(&engine.name));
        let mut caveats = Vec::new();
        let mut add = |count: usize, noun: &str, what: &str| {
            if count > 0 {
                caveats.push(format!("{} {what}", counted(count, noun)));
            }
        };
        let count = |test: &dyn Fn(&Row) -> bool| rows.clone().filter(|row| test(row)).count();

        let filters: IndexSet<_> = runs.clone().map(|run| run.filters.to_string()).collect();
        let filters: Vec<_> = filters
            .into_iter()
            .filter(|filters| !filters.is_empty())
            .collect();
        let by = if filters.is_empty() {
            String::new()
        } else {
            format!(" by {}", filters.join("; "))
        };
        add(
            self.left_out(&engine.name),
            "case",
            &format!("left out{by}"),
        );

        // The message of an untested row is its cause: a skip, an unclaimed syntax, an interrupt.
        let mut untested = IndexMap::<_, (usize, IndexSet<_>)>::new();
        for row in rows.clone().filter(|row| row.outcome == Outcome::Untested) {
            let (count, suites) = untested.entry(row.message.as_str()).or_default();
            *count += 1;
            suites.insert(row.suite());
        }
        let rest = untested.split_off(untested.len().min(MOST_CAUSES));
        for (message, (count, suites)) in untested {
            add(
                count,
                "case",
                &format!(
                    "of {} untested: {message}",
                    Vec::from_iter(suites).join(", ")
                ),
            );
        }
        add(
            rest.values().map(|(count, _)| count).sum(),
            "more case",
            "untested for other causes",
        );

        add(
            count(&|row| row.outcome == Outcome::CantTell),
            "case",
            "without a verdict (cantTell)",
        );
        add(
            count(&Row::is_known_failure),
            "known failure",
            "excused by the engine's own list",
        );
        add(
            count(&|row| row.flaky && row.outcome == Outcome::Passed),
            "passed case",
            "listed as flaky, so that it may fail at another time",
        );
        add(
            count(&|row| row.is_problem() && row.disputed),
            "disputed case",
            "not passed, and excused",
        );
        add(
            count(&|row| row.duplicates_removed),
            "case",
            "in which the kit removed duplicate statements for the engine",
        );

        add(
            count(&|row| row.duplicates_removed && row.outcome == Outcome::Passed),
            "case",
            "passed only by the first release's rule; today a match that needs the kit's work is untested",
        );

        let not_run: IndexSet<_> = runs.clone().flat_map(|run| &run.not_run).collect();
        let listed = not_run.iter().take(MOST_CAUSES);
        caveats.extend(listed.map(|what| format!("the run is partial: {what}")));
        if not_run.len() > MOST_CAUSES {
            caveats.push(format!(
                "the run is partial: {} not run",
                counted(not_run.len() - MOST_CAUSES, "more file")
            ));
        }
        for Suite {
            id,
            verdict_only,
            excepted,
            caveat,
            ..
        } in self.suites_of(&engine.name)
        {
            caveats.extend(
                verdict_only
                    .then(|| format!("in {id} only verdicts count, and no output is compared")),
            );
            caveats.extend(caveat.iter().map(|caveat| format!("in {id} {caveat}")));
            caveats.extend(
                (*excepted > 0)
                    .then(|| format!("the preset of {id} excepts {}", counted(*excepted, "case"))),
            );
        }
        let suites = self.suites_of(&engine.name);
        let echoed = suites.filter(|suite| suite.input_format.as_ref() == Some(&engine.emits));
        let echoed: Vec<_> = echoed.map(|suite| suite.id.as_str()).collect();
        if !echoed.is_empty() {
            caveats.push(format!(
                "the engine's {} output is in the very syntax under test in {}, so copying an input can pass its case",
                engine.emits,
                echoed.join(", ")
            ));
        }
        if runs.clone().any(|run| run.interrupted) {
            caveats.push("the run was interrupted".to_owned());
        }
        if engine.canonicalizer == Canonicalizer::Kit {
            caveats.push(format!(
                "the kit wrote the canonical form, from the engine's {} output",
                engine.emits
            ));
        }
        for status in engine.reject_statuses.keys() {
            caveats.push(format!(
                "exit status {status} counted as a rejection, not as a crash"
            ));
        }
        caveats
    }
}

/// An engine may give a message of its own for every case that it declines.
const MOST_CAUSES: usize = 12;

//! Making one record of several: shards end to end, engines side by side.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::{Engine, Outcome, Record, Suite};

impl Record {
    /// Joins records without [flaws](Self::flaws), each given with the name of its file.
    pub fn join(mut parts: Vec<(String, Self)>) -> Result<Self> {
        tell_engines_apart(&mut parts);
        refuse_overlaps(&parts)?;
        let mut parts = parts.into_iter().map(|(_, record)| record);
        let Some(mut joined) = parts.next() else {
            bail!("there is no record to report");
        };
        for part in parts {
            joined.add(part);
        }
        joined.sort_and_conclude();
        Ok(joined)
    }

    /// Puts the suites and rows in the order that one run gives them, and states the verdicts anew.
    pub(super) fn sort_and_conclude(&mut self) {
        self.suites.sort_by(|a, b| a.id.cmp(&b.id));
        let names = self.engines.iter().map(|engine| &engine.name);
        let positions: HashMap<_, _> = names.zip(0..).collect();
        self.cases.sort_by_cached_key(|row| {
            (
                positions[&row.engine],
                row.suite().to_owned(),
                row.id.clone(),
            )
        });
        self.conclude();
    }

    /// Drops all that the record says of other engines than those with these names.
    pub fn keep_engines(&mut self, names: &[String]) -> Result<()> {
        if let Some(name) = names.iter().find(|name| self.engine(name).is_none()) {
            let known = Vec::from_iter(self.engines.iter().map(|engine| engine.name.as_str()));
            bail!(
                "there is no engine `{name}`; the engines are {}",
                known.join(", ")
            );
        }
        self.engines.retain(|engine| names.contains(&engine.name));
        self.cases.retain(|row| names.contains(&row.engine));
        let has_unreached = self
            .cases
            .iter()
            .any(|row| row.outcome == Outcome::Untested);
        for run in &mut self.runs {
            run.engines.retain(|engine| names.contains(engine));
            run.problems.retain(|error| names.contains(&error.engine));
            run.stopped_after.take_if(|_| !has_unreached);
        }
        self.runs.retain(|run| !run.engines.is_empty());
        self.suites
            .retain(|suite| self.runs.iter().any(|run| run.suites.contains(&suite.id)));
        self.conclude();
        Ok(())
    }

    pub(super) fn add(&mut self, part: Self) {
        for mut run in part.runs {
            let kit = run.kit.take().unwrap_or_else(|| part.kit.clone());
            run.kit = (kit != self.kit).then_some(kit);
            self.runs.push(run);
        }
        for engine in part.engines {
            match self.engines.iter_mut().find(|it| it.name == engine.name) {
                Some(known) => known.warnings.extend(engine.warnings),
                None => self.engines.push(engine),
            }
        }
        for suite in part.suites {
            match self.suites.iter_mut().find(|it| it.id == suite.id) {
                Some(known) => add_limits(known, suite),
                None => self.suites.push(suite),
            }
        }
        self.cases.extend(part.cases);
    }

    fn rename_engine(&mut self, old: &str, new: &str) {
        let rename = |name: &mut String| {
            if name == old {
                new.clone_into(name);
            }
        };
        self.engines
            .iter_mut()
            .for_each(|engine| rename(&mut engine.name));
        self.rows_mut().for_each(|row| rename(&mut row.engine));
        for run in &mut self.runs {
            run.engines.iter_mut().for_each(rename);
            run.problems
                .iter_mut()
                .for_each(|error| rename(&mut error.engine));
        }
    }
}

/// Suites with one digest have the same cases, but one record may know more of their limits.
fn add_limits(known: &mut Suite, other: Suite) {
    known.excepted = known.excepted.max(other.excepted);
    known.round_trips = known.round_trips.max(other.round_trips);
    known.part_unknown |= other.part_unknown;
    // The joined results are about a commit only if all of them are.
    known
        .origin
        .take_if(|it| Some(&*it) != other.origin.as_ref());
    known.part = known.part.take().or(other.part);
    known.input_format = known.input_format.take().or(other.input_format);
    if known.other_input_formats.is_empty() {
        known.other_input_formats = other.other_input_formats;
    }
    if known.users_options.is_empty() {
        known.users_options = other.users_options;
    }
}

/// Different engines with one name each get the name of the first file that they are in, so that
/// the shards of two releases or set-ups never add up to one result.
fn tell_engines_apart(parts: &mut [(String, Record)]) {
    let mut all = Vec::new();
    for (file, record) in &*parts {
        all.extend(
            record
                .engines
                .iter()
                .map(|engine| (file.clone(), identity(engine))),
        );
    }
    for (_, record) in parts {
        for engine in Vec::from_iter(record.engines.iter().map(identity)) {
            let has_namesake = all
                .iter()
                .any(|(_, it)| it.name == engine.name && *it != engine);
            let first = all.iter().find(|(_, it)| *it == engine);
            if has_namesake && let Some((file, _)) = first {
                record.rename_engine(&engine.name, &format!("{} ({file})", engine.name));
            }
        }
    }
}

/// An engine without what may differ from one CI job to the next, such as the path of its file.
fn identity(engine: &Engine) -> Engine {
    Engine {
        arguments: None,
        timeout_seconds: None,
        reported_version: None,
        warnings: Vec::new(),
        ..engine.clone()
    }
}

fn refuse_overlaps(parts: &[(String, Record)]) -> Result<()> {
    let (mut suites, mut results) = (HashMap::new(), HashMap::new());
    for (file, record) in parts {
        for suite in &record.suites {
            let (first, known) = *suites.entry(&suite.id).or_insert((file, suite));
            ensure!(
                known.digest == suite.digest,
                "{first} and {file} ran different versions of the suite {} ({} and {}), so their results do not add up",
                suite.id,
                known.digest.short(),
                suite.digest.short()
            );
        }
        for row in &record.cases {
            if let Some(first) = results.insert((&row.engine, &row.id), file) {
                bail!(
                    "{first} and {file} both hold the result of {} for {}; `cxtm compare` is for two runs of one engine",
                    row.engine,
                    row.id
                );
            }
        }
    }
    Ok(())
}

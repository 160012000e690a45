//! Making one record of several: shards end to end, engines side by side.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::{Engine, Record, Totals};

impl Record {
    /// Joins records without [flaws](Self::flaws), each given with the name of its file.
    pub fn join(mut parts: Vec<(String, Self)>) -> Result<Self> {
        tell_engines_apart(&mut parts);
        refuse_overlaps(&parts)?;
        let mut parts = parts.into_iter().map(|(_, record)| record);
        let Some(mut joined) = parts.next() else {
            bail!("there is no record to report");
        };
        for mut part in parts {
            for run in &mut part.runs {
                let kit = run.kit.take().unwrap_or_else(|| part.kit.clone());
                run.kit = (kit != joined.kit).then_some(kit);
            }
            part.engines
                .retain(|engine| joined.engine(&engine.name).is_none());
            part.suites
                .retain(|suite| joined.suite(&suite.id).is_none());
            joined.runs.extend(part.runs);
            joined.engines.extend(part.engines);
            joined.suites.extend(part.suites);
            joined.cases.extend(part.cases);
        }
        joined.suites.sort_by(|a, b| a.id.cmp(&b.id));
        let places: HashMap<_, _> = joined
            .engines
            .iter()
            .map(|engine| &engine.name)
            .zip(0..)
            .collect();
        joined.cases.sort_by_cached_key(|row| {
            (places[&row.engine], row.suite().to_owned(), row.id.clone())
        });
        joined.totals = Totals::of(&joined.cases);
        // Each part may keep the rules that the whole breaks.
        let errors = joined.unstated_errors();
        if let Some(run) = joined.runs.last_mut() {
            run.errors.extend(errors);
        }
        Ok(joined)
    }

    /// Drops all but the engines with these names.
    pub fn keep_engines(&mut self, names: &[String]) -> Result<()> {
        if let Some(name) = names.iter().find(|name| self.engine(name).is_none()) {
            let known: Vec<_> = self
                .engines
                .iter()
                .map(|engine| engine.name.as_str())
                .collect();
            bail!(
                "there is no engine `{name}`; the engines are {}",
                known.join(", ")
            );
        }
        self.engines.retain(|engine| names.contains(&engine.name));
        self.cases.retain(|row| names.contains(&row.engine));
        self.runs.retain_mut(|run| {
            run.engines.retain(|engine| names.contains(engine));
            !run.engines.is_empty()
        });
        self.suites
            .retain(|suite| self.runs.iter().any(|run| run.suites.contains(&suite.id)));
        self.totals = Totals::of(&self.cases);
        Ok(())
    }

    fn rename_engine(&mut self, old: &str, new: &str) {
        let errors = self.runs.iter_mut().flat_map(|run| &mut run.errors);
        for error in errors.filter(|error| error.starts_with(&format!("{old} "))) {
            error.replace_range(..old.len(), new);
        }
        let described = self.engines.iter_mut().map(|engine| &mut engine.name);
        let run = self.runs.iter_mut().flat_map(|run| &mut run.engines);
        let names = described
            .chain(run)
            .chain(self.cases.iter_mut().map(|row| &mut row.engine));
        names
            .filter(|name| *name == old)
            .for_each(|name| new.clone_into(name));
    }
}

/// Different engines with one name each get the name of the first file that they are in, so that
/// the shards of two releases never add up to one result.
fn tell_engines_apart(parts: &mut [(String, Record)]) {
    let all: Vec<(String, Engine)> = parts
        .iter()
        .flat_map(|(file, record)| {
            record
                .engines
                .iter()
                .map(|engine| (file.clone(), engine.clone()))
        })
        .collect();
    for (_, record) in parts {
        for engine in record.engines.clone() {
            let mut namesakes = all.iter().filter(|(_, other)| other.name == engine.name);
            if namesakes.clone().any(|(_, other)| !is_same(&engine, other))
                && let Some((file, _)) = namesakes.find(|(_, other)| is_same(&engine, other))
            {
                record.rename_engine(&engine.name, &format!("{} ({file})", engine.name));
            }
        }
    }
}

/// A server's address and the time allowed may differ from one CI job to the next.
fn is_same(one: &Engine, other: &Engine) -> bool {
    let bare = |engine: &Engine| Engine {
        url: None,
        arguments: None,
        timeout_seconds: None,
        reported_version: None,
        ..engine.clone()
    };
    bare(one) == bare(other)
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

//! Putting the claimed cases to an engine that the auditor names.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::Findings;
use crate::engine::Config;
use crate::record::{Engine, Outcome, Record, Response, Row};
use crate::run::{Spec, Subject};
use crate::suite::{Kit, Selected};

/// The claimed engine that each of the auditor's stands for: the only one, or that of its name.
pub(crate) fn pair_engines<'a>(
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

/// Runs again the cases on which the claim rests for `engine`, and notes where the facts differ.
/// Returns how many there were.
pub(crate) fn repeat(
    claim: &Record,
    (engine, config): (&Engine, &Config),
    kit: &Kit,
    run: impl FnOnce(Spec<'_>) -> Record,
    findings: &mut Findings,
) -> Result<usize> {
    // Of a case that was skipped or never put to the engine, nothing is claimed.
    let is_claimed = |row: &&Row| row.outcome != Outcome::Untested || row.response.is_some();
    let claimed: HashMap<_, _> = claim
        .rows_of(&engine.name)
        .filter(is_claimed)
        .map(|row| (&row.id, row))
        .collect();
    let mut selected = Vec::new();
    for id in kit.ids().filter(|id| claim.suite(id).is_some()) {
        let suite = kit.suite(id)?;
        let cases: Vec<_> = suite
            .cases
            .iter()
            .filter(|case| claimed.contains_key(&case.id))
            .collect();
        selected.extend((!cases.is_empty()).then_some(Selected { suite, cases }));
    }
    if selected.is_empty() {
        return Ok(0);
    }
    let mut spec = Spec::of(kit, selected);
    spec.engines.push(Subject::Configured(config));
    let fact = run(spec);

    // An auditor's broken set-up says nothing about the claim.
    ensure!(
        !fact.runs.iter().any(|run| run.interrupted),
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

    compare_engines(engine, &fact.engines[0], findings);
    for found in &fact.cases {
        let row = claimed[&found.id];
        if row.outcome != found.outcome {
            let why = if found.message.is_empty() {
                String::new()
            } else {
                format!(": {}", found.message)
            };
            findings.about(
                claim,
                row,
                &format!("claimed {}, in fact {}{why}", row.outcome, found.outcome),
            );
        }
    }
    Ok(fact.cases.len())
}

fn compare_engines(claimed: &Engine, found: &Engine, findings: &mut Findings) {
    let name = &claimed.name;
    if let (Some(claimed), Some(found)) = (&claimed.version, &found.version)
        && claimed != found
    {
        findings.discrepancies.push(format!(
            "the claim is about {name} {claimed}, but the engine at hand is version {found}"
        ));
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
            findings.discrepancies.push(format!(
                "the claim gives `{member}` of {name} as {claimed}, but for the engine at hand it is {found}"
            ));
        }
    }
}

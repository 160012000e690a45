//! Cases, suites, engines and filters as the run record holds them.

use std::collections::BTreeMap;

use crate::engine::{Agent, Config, Description};
use crate::record::{self, Canonicalizer, Digests, Row};
use model::CANONICAL;
use suite::{Case, Edition, Source, Suite};

/// The row of a case before any engine has been asked.
pub fn describe_case(case: &Case) -> Row {
    Row {
        id: case.id.clone(),
        kind: case.kind(),
        disputed: case.disputed,
        description: case.notes.description.as_str().into(),
        tags: case.notes.tags.clone(),
        spec: case.notes.spec.clone().unwrap_or_default().into(),
        evidence: case.evidence().into(),
        criterion: case.notes.criterion.clone(),
        reason: case.expect.check.clone(),
        note: case.notes.note.clone().unwrap_or_default().into(),
        digests: Digests {
            input: case.input_digest(),
            baseline: case.expect.baseline().and_then(Source::digest),
            ..Digests::default()
        },
        ..Row::default()
    }
}

pub fn describe_suite(suite: &Suite) -> record::Suite {
    let mut criteria = BTreeMap::new();
    for criterion in suite
        .cases
        .iter()
        .filter_map(|case| case.notes.criterion.clone())
    {
        *criteria.entry(criterion).or_default() += 1;
    }
    let syntax = suite.manifest.syntax.to_lowercase();
    let mut input_formats = (suite.manifest.model.formats().iter())
        .filter(|format| format.syntaxes.contains(&&*syntax) && !suite.is_verdict_only)
        .map(|format| format.name.to_owned());
    record::Suite {
        criteria,
        id: suite.id.clone(),
        title: suite.manifest.title.clone(),
        standard: suite.manifest.standard.clone(),
        edition: suite.edition.map(Edition::number),
        base: suite.manifest.base_iri.clone(),
        input_format: input_formats.next(),
        other_input_formats: input_formats.collect(),
        verdict_only: suite.is_verdict_only,
        excepted: suite.excepted,
        round_trips: suite
            .cases
            .iter()
            .filter(|it| it.notes.is_round_trip)
            .count(),
        published_at: suite.manifest.published_at.clone(),
        caveat: (suite
            .cases
            .iter()
            .filter(|case| !case.expect.allowed().is_empty()))
        .find_map(|case| {
            suite
                .manifest
                .model
                .check_options(&case.expect.comparison)
                .ok()?
        })
        .map(str::to_owned),
        users_options: users_options(suite),
        part: suite.part.clone(),
        part_unknown: false,
        origin: None,
        digest: suite.digest(),
        cases: suite.cases.len(),
    }
}

fn users_options(suite: &Suite) -> Vec<String> {
    if suite.is_verdict_only {
        return Vec::new();
    }
    let settings = suite.users_options.settings().into_iter();
    settings
        .map(|(key, value)| format!("{key} = {value}"))
        .collect()
}

pub(super) fn describe_engine(description: Description, config: Option<&Config>) -> record::Engine {
    let agent = |agent: Agent| record::Agent {
        name: agent.name,
        iri: agent.iri,
        homepage: agent.homepage,
        kind: agent.kind.map(|kind| kind.name().to_owned()),
    };
    let identity = description.identity;
    record::Engine {
        name: identity.name,
        reported_name: identity.reported_name,
        reported_version: identity.reported_version,
        version: identity.version,
        description: identity.description,
        homepage: identity.homepage,
        project: identity.project,
        repository: identity.repository,
        download_page: identity.download_page,
        released: identity.released,
        language: identity.language,
        developer: identity.developer.map(agent),
        assertor: identity.assertor.map(agent),
        transport: description.transport.name().to_owned(),
        command: description.command,
        arguments: config.map(|config| config.arguments.clone()),
        url: description.url,
        environment: description.environment,
        emits: description.emits.to_owned(),
        canonicalizer: match description.emits {
            CANONICAL => Canonicalizer::Engine,
            _ => Canonicalizer::Kit,
        },
        syntaxes: description.syntaxes,
        declined_tags: description.declined_tags,
        reject_statuses: description.reject_statuses,
        timeout_seconds: description.timeout.map(|timeout| timeout.as_secs_f64()),
        fingerprint: config.and_then(Config::fingerprint),
        warnings: Vec::new(),
    }
}

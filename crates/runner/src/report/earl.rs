//! EARL 1.0 in Turtle: plain for a standards body, or extended with our own terms.

use std::collections::{HashMap, HashSet};
use std::io::Write;

use indexmap::IndexSet;
use oxrdf::{Literal, NamedNode, NamedOrBlankNode};

use super::rdf::{self, Graph, term};
use crate::assessment::{Assessment, EngineAssessment, Qualification};
use crate::record::{Agent, Engine, Outcome, Record, Response, Row, Suite, Totals};
use base::text::{self, counted};

/// An assertion per criterion, in the vocabularies that EARL itself uses.
pub(super) fn write(assessment: &Assessment<'_>, out: &mut dyn Write) -> anyhow::Result<()> {
    let record = assessment.record;
    write_readiness(assessment, out)?;
    let mut sizes = HashMap::<_, usize>::new();
    for suite in &record.suites {
        for (criterion, &cases) in &suite.criteria {
            let size = sizes
                .entry(rdf::criterion_iri(suite, criterion))
                .or_default();
            *size = size.saturating_add(cases);
        }
    }
    let mut graph = Graph::default();
    for assessed in &assessment.engines {
        let engine = assessed.engine;
        let claim = Claim::new(&mut graph, record, engine);
        if record.engines.len() == 1 {
            claim.describe_report(&mut graph, record);
        }
        let suites = assessed.suites.iter();
        let caveats: HashMap<_, _> = suites
            .map(|it| (&*it.suite.id, it.comparison_caveats()))
            .collect();
        for (test, rows) in rdf::tests(rows_with_suites(record, engine)) {
            let mut totals = Totals::of(rows.iter().copied());
            let mut info: Vec<_> = rows
                .iter()
                .filter_map(|row| info(row, rows.len() > 1))
                .collect();
            let compared = rows.iter().filter(|row| row.digests.output.is_some());
            let loosely = compared
                .filter_map(|row| caveats.get(row.suite()))
                .flatten();
            info.extend(IndexSet::<_>::from_iter(loosely.cloned()));
            let left_out = sizes
                .get(&test)
                .map_or(0, |size| size.saturating_sub(rows.len()));
            if left_out > 0 {
                totals.add(Outcome::Untested);
                info.push(format!(
                    "{} of this test left out",
                    counted(left_out, "case")
                ));
            }
            claim.assert(&mut graph, test, totals.outcome(), &info.join("\n"));
        }
    }
    graph.write(out)
}

/// An assertion per case, with digests and durations.
pub(super) fn write_extended(
    assessment: &Assessment<'_>,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    let record = assessment.record;
    let mut graph = Graph::default();
    for suite in &record.suites {
        let node = rdf::manifest_iri(suite).into();
        graph.add(&node, "rdf:type", term("cxtm:Suite"));
        graph.add(&node, "dct:identifier", Literal::from(&*suite.id));
        graph.add_text(&node, "dct:title", Some(&suite.title));
        graph.add(
            &node,
            "cxtm:digest",
            Literal::from(suite.digest.to_string()),
        );
        for it in assessment.verdicts().filter(|it| it.suite.id == suite.id) {
            for caveat in it.comparison_caveats() {
                graph.add_text(&node, "rdfs:comment", Some(caveat));
            }
        }
        graph.add(&node, "cxtm:cases", Literal::from(suite.cases as u64));
    }
    for assessed in &assessment.engines {
        let engine = assessed.engine;
        let claim = Claim::new(&mut graph, record, engine);
        graph.add(
            &claim.subject,
            "cxtm:canonicalizer",
            Literal::from(engine.canonicalizer.as_str()),
        );
        graph.add(
            &claim.subject,
            "cxtm:kitVersion",
            Literal::from(&*record.kit.version),
        );
        if is_partial(record, assessed) {
            graph.add(&claim.subject, "cxtm:partialRun", Literal::from(true));
        }
        for (suite, row) in rows_with_suites(record, engine) {
            let case = rdf::iri_in(suite, rdf::path_of(row));
            let result = claim.assert(&mut graph, case.clone(), row.outcome, &row.marked_message());
            describe_result(&mut graph, &result, row);
            describe_case(&mut graph, &case.into(), suite, row);
        }
    }
    graph.write(out)
}

fn describe_result(graph: &mut Graph, result: &NamedOrBlankNode, row: &Row) {
    let duration =
        Literal::new_typed_literal(format!("{:.3}", row.duration_ms), term("xsd:decimal"));
    graph.add(result, "cxtm:durationMs", duration);
    graph.add_text(result, "cxtm:outputDigest", row.digests.output.as_ref());
    if let Some(reason) = &row.known_failure {
        graph.add(result, "cxtm:knownFailure", Literal::from(reason.as_str()));
    }
}

fn describe_case(graph: &mut Graph, case: &NamedOrBlankNode, suite: &Suite, row: &Row) {
    graph.add(case, "rdf:type", term("earl:TestCase"));
    graph.add(case, "dct:identifier", Literal::from(&*row.id));
    graph.add_text(case, "dct:description", Some(&row.description));
    graph.add(case, "cxtm:suite", rdf::manifest_iri(suite));
    if let Some(criterion) = &row.criterion {
        graph.add(case, "dct:isPartOf", rdf::criterion_iri(suite, criterion));
    }
    graph.add_text(case, "cxtm:inputDigest", row.digests.input.as_ref());
    graph.add_text(case, "cxtm:baselineDigest", row.digests.baseline.as_ref());
    if row.disputed {
        graph.add(case, "cxtm:disputed", Literal::from(true));
    }
}

/// What all assertions about one engine share.
struct Claim {
    subject: NamedOrBlankNode,
    assertor: NamedOrBlankNode,
    date: Option<Literal>,
}

impl Claim {
    fn new(graph: &mut Graph, record: &Record, engine: &Engine) -> Self {
        // Two releases or set-ups of one project side by side are two subjects.
        let is_alone = record
            .engines
            .iter()
            .filter(|other| other.project == engine.project)
            .count()
            == 1;
        let project = iri(&engine.project).filter(|_| is_alone);
        let subject = project.map_or_else(|| graph.blank("project"), Into::into);
        for class in ["doap:Project", "earl:TestSubject", "earl:Software"] {
            graph.add(&subject, "rdf:type", term(class));
        }
        graph.add(&subject, "doap:name", Literal::from(&*engine.name));
        graph.add_text(&subject, "doap:description", engine.description.as_ref());
        graph.add_text(
            &subject,
            "doap:programming-language",
            engine.language.as_ref(),
        );
        for (predicate, address) in [
            ("doap:homepage", &engine.homepage),
            ("doap:repository", &engine.repository),
            ("doap:download-page", &engine.download_page),
        ] {
            if let Some(address) = iri(address) {
                graph.add(&subject, predicate, address);
            }
        }
        if let Some(version) = &engine.version {
            let release = graph.blank("release");
            graph.add(&subject, "doap:release", release.clone());
            graph.add(&release, "rdf:type", term("doap:Version"));
            graph.add(&release, "doap:name", Literal::from(engine.label()));
            graph.add(&release, "doap:revision", Literal::from(version.as_str()));
            if let Some(date) = engine.released {
                let date = Literal::new_typed_literal(date.to_string(), term("xsd:date"));
                graph.add(&release, "doap:created", date);
            }
        }
        if let Some(developer) = &engine.developer {
            let developer = agent(graph, developer);
            graph.add(&subject, "doap:developer", developer);
        }
        let assertor = match &engine.assertor {
            Some(assertor) => agent(graph, assertor),
            None => {
                let kit = graph.blank("kit");
                graph.add(&kit, "rdf:type", term("earl:Software"));
                graph.add(
                    &kit,
                    "foaf:name",
                    Literal::from(format!("{} {}", record.kit.name, record.kit.version)),
                );
                kit
            }
        };
        graph.add(&assertor, "rdf:type", term("earl:Assertor"));
        let started = record.runs_of(&engine.name).map(|run| run.started).min();
        Self {
            subject,
            assertor,
            date: started.map(date_time),
        }
    }

    /// The report is dated by its last run, so that a record always gives the same bytes.
    fn describe_report(&self, graph: &mut Graph, record: &Record) {
        // This is written `<>`: the file, wherever it is published.
        let report = NamedNode::new_unchecked("").into();
        graph.add(&report, "foaf:primaryTopic", self.subject.clone());
        graph.add(&report, "foaf:maker", self.assertor.clone());
        if let Some(last) = record.runs.iter().map(|run| run.started).max() {
            graph.add(&report, "dct:issued", date_time(last));
        }
    }

    /// Adds an assertion, and returns its result.
    fn assert(
        &self,
        graph: &mut Graph,
        test: NamedNode,
        outcome: Outcome,
        info: &str,
    ) -> NamedOrBlankNode {
        let (assertion, result) = (graph.blank("assertion"), graph.blank("result"));
        graph.add(&assertion, "rdf:type", term("earl:Assertion"));
        graph.add(&assertion, "earl:assertedBy", self.assertor.clone());
        graph.add(&assertion, "earl:subject", self.subject.clone());
        graph.add(&assertion, "earl:test", test);
        graph.add(&assertion, "earl:mode", term("earl:automatic"));
        graph.add(&assertion, "earl:result", result.clone());
        graph.add(&result, "rdf:type", term("earl:TestResult"));
        graph.add(&result, "earl:outcome", term(&format!("earl:{outcome}")));
        if let Some(date) = &self.date {
            graph.add(&result, "dct:date", date.clone());
        }
        graph.add_text(&result, "earl:info", Some(text::printable(info)));
        result
    }
}

fn agent(graph: &mut Graph, agent: &Agent) -> NamedOrBlankNode {
    let node = iri(&agent.iri).map_or_else(|| graph.blank("agent"), Into::into);
    let class = match agent.kind.as_deref() {
        Some("person") => "foaf:Person",
        Some("organization") => "foaf:Organization",
        Some("software") => "earl:Software",
        _ => "foaf:Agent",
    };
    graph.add(&node, "rdf:type", term(class));
    graph.add(&node, "foaf:name", Literal::from(&*agent.name));
    if let Some(homepage) = iri(&agent.homepage) {
        graph.add(&node, "foaf:homepage", homepage);
    }
    node
}

/// The comment that opens a report which a standards body could not use.
fn write_readiness(assessment: &Assessment<'_>, out: &mut dyn Write) -> anyhow::Result<()> {
    let record = assessment.record;
    let mut missing = Vec::new();
    if record.engines.len() > 1 {
        missing
            .push("a report is about one engine; `cxtm report --only NAME` picks one".to_owned());
    }
    for assessed in &assessment.engines {
        let engine = assessed.engine;
        // An adapter that cannot start crashes on every case.
        let has_answer =
            |row: &Row| matches!(row.response, Some(Response::Accepted | Response::Rejected));
        if !record.rows_of(&engine.name).any(has_answer) {
            missing.push(format!("{} never ran: it answered no case", engine.name));
        } else if record
            .rows_of(&engine.name)
            .any(|row| row.response == Some(Response::Unavailable))
        {
            missing.push(format!(
                "{} could not be asked about every case",
                engine.name
            ));
        }
        let needs = [
            (
                iri(&engine.project).is_some(),
                "the project's IRI (`project`)",
            ),
            (engine.version.is_some(), "the release (`version`)"),
            (
                iri(&engine.homepage).is_some(),
                "the home page's IRI (`homepage`)",
            ),
            (engine.developer.is_some(), "the developer (`[developer]`)"),
            (engine.assertor.is_some(), "the assertor (`[assertor]`)"),
        ];
        let lacks = needs.into_iter().filter(|(is_given, _)| !is_given);
        missing.extend(
            lacks.map(|(_, what)| format!("the engine file of {} lacks {what}", engine.name)),
        );
        let is_urn = |iri: NamedNode| iri.as_str().to_ascii_lowercase().starts_with("urn:");
        if iri(&engine.project).is_some_and(is_urn) {
            missing.push(format!(
                "the `project` of {} is a URN, which nobody can look up",
                engine.name
            ));
        }
        if assessed.qualifications.contains(&Qualification::Combined) {
            missing.push(format!(
                "the results of {} are from several runs; run all cases once more",
                engine.name
            ));
        } else if is_partial(record, assessed) {
            missing.push(format!(
                "the run of {} is incomplete: cases were left out, skipped or interrupted",
                engine.name
            ));
        }
    }
    let nameless = record.rows().filter(|row| iri(&row.criterion).is_none());
    let nameless: HashSet<_> = nameless.map(Row::suite).collect();
    for suite in record
        .suites
        .iter()
        .filter(|suite| nameless.contains(suite.id.as_str()))
        .filter(|suite| rdf::declared_base(suite).is_none())
    {
        missing.push(format!(
            "the manifest of the suite {} lacks a base IRI (`base-iri`), or --published-at if it is a W3C manifest",
            suite.id
        ));
    }
    if !missing.is_empty() {
        writeln!(out, "# NOT READY TO SUBMIT")?;
        for what in missing {
            writeln!(out, "# - {}", text::one_line(&what))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn is_partial(record: &Record, engine: &EngineAssessment<'_>) -> bool {
    let mut runs = record.runs_of(&engine.engine.name);
    engine.is_partial()
        || engine.qualifications.contains(&Qualification::Interrupted)
        || runs.any(|run| run.stopped_after.is_some() || !run.spec.filters.skips.is_empty())
}

/// What there is to say about a row that did not simply pass.
fn info(row: &Row, is_one_of_several: bool) -> Option<String> {
    (row.outcome != Outcome::Passed || row.excuse().is_some()).then(|| match is_one_of_several {
        true => format!("{} {}: {}", row.id, row.outcome, row.marked_message()),
        false => row.marked_message(),
    })
}

fn rows_with_suites<'a>(
    record: &'a Record,
    engine: &'a Engine,
) -> impl Iterator<Item = (&'a Suite, &'a Row)> {
    record
        .rows_of(&engine.name)
        .filter_map(|row| Some((record.suite(row.suite())?, row)))
}

fn date_time(time: jiff::Timestamp) -> Literal {
    Literal::new_typed_literal(format!("{time:.0}"), term("xsd:dateTime"))
}

fn iri(text: &Option<String>) -> Option<NamedNode> {
    NamedNode::new(text.as_deref()?).ok()
}

//! The `mf:Manifest` of a suite, whose test IRIs are those of the EARL reports.

use oxrdf::{Literal, NamedOrBlankNode};

use super::rdf::{self, Graph, term};
use crate::record::{Row, Suite};
use suite::{CaseKind, ExportedCase};

/// Turtle for the file `manifest.ttl` in an exported suite's folder.
///
/// Each case comes as a row, of which the id, kind, description, criterion and `disputed` are
/// read, and with the paths of its files below that folder.
pub fn manifest(suite: &Suite, cases: &[(Row, ExportedCase)]) -> anyhow::Result<Vec<u8>> {
    let files: foldhash::HashMap<_, _> =
        cases.iter().map(|(row, files)| (&row.id, files)).collect();
    let tests = rdf::tests(cases.iter().map(|(row, _)| (suite, row)));
    let mut graph = Graph::default();

    let manifest = rdf::manifest_iri(suite).into();
    graph.add(&manifest, "rdf:type", term("mf:Manifest"));
    graph.add(&manifest, "mf:name", Literal::from(&*suite.title));
    graph.add(
        &manifest,
        "cxtm:digest",
        Literal::from(suite.digest.to_string()),
    );
    let (mut last, mut link) = (manifest, "mf:entries");
    for test in tests.keys() {
        let entry = graph.blank("entry");
        graph.add(&last, link, entry.clone());
        graph.add(&entry, "rdf:first", test.clone());
        (last, link) = (entry, "rdf:rest");
    }
    graph.add(&last, link, term("rdf:nil"));

    for (test, rows) in tests {
        let test = NamedOrBlankNode::from(test);
        let name = rows[0].criterion.as_ref().unwrap_or(&rows[0].id);
        graph.add(&test, "rdf:type", term("mf:ManifestEntry"));
        graph.add(&test, "mf:name", Literal::from(name.as_str()));
        for row in rows {
            graph.add(&test, "rdf:type", term(class(row.kind)));
            if !row.description.is_empty() {
                graph.add(&test, "rdfs:comment", Literal::from(&*row.description));
            }
            if row.disputed {
                graph.add(&test, "cxtm:disputed", Literal::from(true));
            }
            graph.add(
                &test,
                "mf:action",
                rdf::iri_in(suite, &files[&row.id].input),
            );
            if let Some(baseline) = &files[&row.id].baseline {
                graph.add(&test, "mf:result", rdf::iri_in(suite, baseline));
            }
        }
    }
    let mut turtle = Vec::new();
    graph.write(&mut turtle)?;
    Ok(turtle)
}

fn class(kind: CaseKind) -> &'static str {
    match kind {
        CaseKind::Valid => "cxtm:ValidCase",
        CaseKind::Invalid => "cxtm:InvalidCase",
        CaseKind::Smoke => "cxtm:SmokeCase",
        CaseKind::Either => "cxtm:EitherCase",
    }
}

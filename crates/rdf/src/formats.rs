//! What engines may emit. Each format names one syntax for graphs and one for a query's results,
//! since a suite may expect both of one engine.

use anyhow::{Result, anyhow, bail, ensure};
use base::ReadError;
use base::text::without_bom;
use canon::rdf::Canonical;
use model::{CANONICAL, CannotTell, Content, Format, Output};

use super::appearance::{by_opening, resembled};
use super::data::Data;
use super::options::Options;
use super::syntax::{Document, Syntax};
use super::{DATASET, RDF, RESULT, form};

const TURTLE: &str = "turtle";
const TRIG: &str = "trig";
const RDF_XML: &str = "rdf-xml";
const SRX: &str = "srx";
const TSV: &str = "tsv";

const LINES: &[&str] = &["n-triples", "n-quads"];

/// The first is the usual one.
pub(super) const FORMATS: [Format; 6] = [
    Format::new(
        RDF,
        "N-Quads for a graph, and SPARQL results JSON for solutions or a boolean",
        LINES,
    ),
    Format::new(
        TURTLE,
        "As rdf, but Turtle for a graph",
        &["turtle", "trig", "n-triples", "n-quads"],
    ),
    Format::new(
        TRIG,
        "As rdf, but TriG for a graph or a dataset",
        &["turtle", "trig", "n-triples", "n-quads"],
    ),
    Format::new(RDF_XML, "As rdf, but RDF/XML for a graph", &["rdf-xml"]),
    Format::new(
        SRX,
        "As rdf, but SPARQL results XML for solutions or a boolean",
        LINES,
    ),
    Format::new(TSV, "As rdf, but SPARQL results TSV for solutions", LINES),
];

/// What an endpoint may give solutions or a boolean in, the best first.
pub(super) const RESULT_MEDIA_TYPES: &[(&str, &str)] = &[
    ("application/sparql-results+json", RDF),
    ("application/sparql-results+xml", SRX),
    ("text/tab-separated-values", TSV),
];

/// The same for a graph.
pub(super) const GRAPH_MEDIA_TYPES: &[(&str, &str)] = &[
    ("application/n-triples", RDF),
    ("application/n-quads", RDF),
    ("text/turtle", TURTLE),
    ("application/trig", TRIG),
    ("application/rdf+xml", RDF_XML),
];

/// The syntax of a graph in a format, and that of a query's result.
fn syntaxes(format: &str) -> (Syntax, Syntax) {
    match format {
        TURTLE => (Syntax::Turtle, Syntax::ResultsJson),
        TRIG => (Syntax::TriG, Syntax::ResultsJson),
        RDF_XML => (Syntax::RdfXml, Syntax::ResultsJson),
        SRX => (Syntax::NQuads, Syntax::ResultsXml),
        TSV => (Syntax::NQuads, Syntax::ResultsTsv),
        _ => (Syntax::NQuads, Syntax::ResultsJson),
    }
}

pub(super) fn canonicalize_emitted(
    output: &Output,
    options: &Options,
    expected: Option<&[u8]>,
) -> Result<Canonical> {
    read_emitted(output, expected, |it| it.canonicalize(options))
}

/// Has `read` read an output in the syntax that its format gives it.
pub(super) fn read_emitted<T>(
    output: &Output,
    expected: Option<&[u8]>,
    read: impl FnOnce(Document<'_>) -> Result<T>,
) -> Result<T> {
    let syntax = syntax_of(output, expected);
    // An output has no base. With that of the case, the kit would resolve the relative IRIs that
    // the engine is being tested on.
    let document = Document::new("output", &*output.bytes, syntax, None);
    let result = read(document).map_err(|error| unreadable(output, syntax, error))?;
    ensure!(
        syntax != Syntax::ResultsXml || Syntax::of_xml(&output.bytes) == Some(syntax),
        "the result is not {}: its root element lacks the namespace",
        syntax.title()
    );
    if matches!(syntax, Syntax::Turtle | Syntax::RdfXml) && expected.is_some_and(has_named_graph) {
        bail!(CannotTell(format!(
            "the case expects named graphs, which {} cannot hold; give `--emits {TRIG}` or `--emits {RDF}`",
            syntax.title()
        )));
    }
    Ok(result)
}

fn unreadable(output: &Output, syntax: Syntax, error: anyhow::Error) -> anyhow::Error {
    let title = syntax.title();
    match error.downcast_ref::<ReadError>() {
        None => error,
        Some(ReadError::Limit(limit)) => CannotTell(limit.message().to_owned()).into(),
        Some(_) => match advice(&output.bytes, Some(syntax)) {
            Some(advice) => anyhow!("the result cannot be read as {title}: {advice}\n{error}"),
            None => anyhow!("the result cannot be read as {title}: {error}"),
        },
    }
}

fn has_named_graph(expected: &[u8]) -> bool {
    match form::read(expected) {
        Ok(Data::Dataset(quads)) => quads.iter().any(|it| !it.graph_name.is_default_graph()),
        _ => false,
    }
}

/// Fails if an output that should be the canonical form is in one of the syntaxes.
pub(super) fn check_declared_form(output: &Output) -> Result<()> {
    if output.format == CANONICAL
        && !is_form(&output.bytes)
        && let Some(advice) = advice(&output.bytes, None)
    {
        bail!("the result is not the canonical form: {advice}");
    }
    Ok(())
}

fn syntax_of(output: &Output, expected: Option<&[u8]>) -> Syntax {
    let (of_graphs, of_results) = syntaxes(output.format);
    match by_opening(&output.bytes) {
        Some(syntax) if syntax.holds_graphs() => of_graphs,
        // TSV has no way to write a boolean.
        Some(Syntax::ResultsJson) if output.format == TSV && is_json_boolean(&output.bytes) => {
            Syntax::ResultsJson
        }
        Some(_) => of_results,
        None if expected.is_some_and(|it| opens_as(it, &RESULT)) => of_results,
        None => of_graphs,
    }
}

fn is_json_boolean(bytes: &[u8]) -> bool {
    let document = Document::new("output", bytes, Syntax::ResultsJson, None);
    matches!(document.read(), Ok(Data::Boolean(_)))
}

fn opens_as(bytes: &[u8], content: &Content) -> bool {
    let start = without_bom(bytes).trim_ascii_start();
    let mut openings = content.openings.iter();
    openings.any(|it| start.starts_with(it.as_bytes()))
}

fn is_form(bytes: &[u8]) -> bool {
    opens_as(bytes, &DATASET) || opens_as(bytes, &RESULT)
}

/// Which format to declare for an output, if it is in another syntax than the one that was `tried`.
fn advice(bytes: &[u8], tried: Option<Syntax>) -> Option<String> {
    if is_form(bytes) {
        return Some(format!(
            "it looks like the canonical form, so give `--emits {CANONICAL}`"
        ));
    }
    let syntax = resembled(bytes, tried)?;
    let has_syntax = |format: &&Format| {
        let (of_graphs, of_results) = syntaxes(format.name);
        syntax == of_graphs || syntax == of_results
    };
    let (title, format) = (syntax.title(), FORMATS.iter().find(has_syntax));
    Some(match format {
        Some(Format { name, .. }) => format!("it looks like {title}, so give `--emits {name}`"),
        None => format!("it looks like {title}, which no engine may emit"),
    })
}

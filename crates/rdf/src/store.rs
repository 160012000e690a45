//! A case as the requests that put it to a SPARQL endpoint.

use anyhow::{Context, Result, bail};
use base::text::without_bom;
use model::store::{Operation, Requests, Store};
use model::{Given, NamedInput, Question, Response};
use oxrdf::{GraphName, NamedNode, NamedOrBlankNode, Quad, Triple, TripleRef};

use crate::Rdf;
use crate::data::{self, Data, Solution, bound};
use crate::formats::{GRAPH_MEDIA_TYPES, RESULT_MEDIA_TYPES};
use crate::result_formats::FORMAT_INPUT;
use crate::sparql::{self, Grammar};
use crate::syntax::{Document, Syntax};

const QUERY: &str = "sparql-query";
const UPDATE: &str = "sparql-update";
const SYNTAXES: [&str; 4] = [QUERY, Grammar::Query.id(), UPDATE, Grammar::Update.id()];

/// The inputs that go into the default graph, and those that are each a named graph.
const DATA: &str = "data";
const GRAPH_DATA: &str = "graphData";

impl Store for Rdf {
    fn syntaxes(&self) -> &'static [&'static str] {
        &SYNTAXES
    }

    fn requests(&self, question: &Question<'_>) -> Result<Requests, Response> {
        let unsupported = |message: String| Response::Unsupported { message };
        let base = question.base_in_memory();
        if sparql::may_be_remote(question.content, &base) {
            return Err(unsupported(
                "it may use SERVICE or LOAD, so it is not sent to the endpoint".to_owned(),
            ));
        }
        let others = question.inputs.get(1..).unwrap_or_default();
        // An endpoint learns the format from a header.
        let others = Vec::from_iter(others.iter().filter(|it| it.name != FORMAT_INPUT));
        if let Some(input) = (others.iter()).find(|it| ![DATA, GRAPH_DATA].contains(&&*it.name)) {
            let name = &input.name;
            return Err(unsupported(format!("an endpoint takes no input `{name}`")));
        }
        let broken = |error: anyhow::Error| Response::BrokenCase {
            message: format!("it cannot be sent to an endpoint: {error:#}"),
        };
        let (quads, graphs) = dataset(&others).map_err(broken)?;
        // Some stores give a graph as a table of its triples if that is among the wishes.
        let media_types = match sparql::gives_graph(question.content, &base) {
            Some(true) => GRAPH_MEDIA_TYPES.to_vec(),
            Some(false) => RESULT_MEDIA_TYPES.to_vec(),
            None => [RESULT_MEDIA_TYPES, GRAPH_MEDIA_TYPES].concat(),
        };
        // The protocol has no other way to give a base. It stays on the first line, so that the
        // line numbers in the store's messages are those of the file.
        let base = NamedNode::new(&base).context("its base").map_err(broken)?;
        let prologue = format!("BASE {base} ");
        let is_update = [UPDATE, Grammar::Update.id()].contains(&question.syntax);
        Ok(Requests {
            loading: loading(&quads, &graphs),
            operation: match is_update {
                true => Operation::Update,
                false => Operation::Query,
            },
            text: [prologue.as_bytes(), without_bom(question.content)].concat(),
            media_types,
            is_syntax_test: Grammar::from_id(question.syntax).is_some(),
            needs_graphs_apart: question.syntax == UPDATE
                || quads.iter().any(|it| !it.graph_name.is_default_graph()),
        })
    }

    fn content(&self, solutions: &[u8]) -> Result<Vec<u8>> {
        let document = Document::new("the answer", solutions, Syntax::ResultsJson, None);
        let Data::Solutions { rows, .. } = document.read()? else {
            bail!("it is a boolean");
        };
        let quads = rows.iter().map(quad).collect::<Option<_>>();
        let mut text = String::new();
        for quad in data::apart(quads.context("a solution is not a quad")?, 0, None) {
            text += &format!("{quad} .\n");
        }
        Ok(text.into_bytes())
    }
}

fn quad(solution: &Solution) -> Option<Quad> {
    let term = |name| bound(solution, name).cloned();
    let triple = Triple::from_terms(term("s")?, term("p")?, term("o")?).ok()?;
    Some(match term("g") {
        Some(graph) => triple.in_graph(NamedOrBlankNode::try_from(graph).ok()?),
        None => triple.in_graph(GraphName::DefaultGraph),
    })
}

/// The quads of the inputs, and the names of their graphs, which may be empty.
fn dataset(inputs: &[&NamedInput]) -> Result<(Vec<Quad>, Vec<NamedNode>)> {
    let (mut quads, mut graphs) = (Vec::new(), Vec::new());
    for (number, input) in inputs.iter().enumerate() {
        let Given::File(name, bytes) = &input.content else {
            bail!("the input `{}` is a folder", input.name);
        };
        let graph = match input.name.as_str() {
            GRAPH_DATA => Some(NamedNode::new(
                input.base.as_deref().context("a graph has no name")?,
            )?),
            _ => None,
        };
        let syntax = Syntax::from_name(name).with_context(|| Syntax::unknown(name))?;
        let document = Document::new(name, &**bytes, syntax, input.base.as_deref());
        let Data::Dataset(part) = document.read()? else {
            bail!("{name} holds no graph");
        };
        quads.extend(data::apart(part, number, graph.as_ref()));
        graphs.extend(graph);
    }
    Ok((quads, graphs))
}

/// The quads go into one operation, since two may not share a blank node.
fn loading(quads: &[Quad], graphs: &[NamedNode]) -> Option<String> {
    if quads.is_empty() && graphs.is_empty() {
        return None;
    }
    let mut update = String::new();
    for graph in graphs {
        update += &format!("CREATE SILENT GRAPH {graph} ;\n");
    }
    update += "INSERT DATA {\n";
    for same_graph in quads.chunk_by(|a, b| a.graph_name == b.graph_name) {
        let mut triples = String::new();
        for quad in same_graph {
            triples += &format!("{} .\n", TripleRef::from(quad.as_ref()));
        }
        match &same_graph[0].graph_name {
            name if name.is_default_graph() => update += &triples,
            name => update += &format!("GRAPH {name} {{\n{triples}}}\n"),
        }
    }
    Some(update + "}")
}

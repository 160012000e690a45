//! The reference engine, and the reading of documents for `canon` and `diff`.

use std::io::{self, Write};

use anyhow::{Context, Result, bail, ensure};
use base::ReadError;
use model::notation::{Notation, Xml};
use model::{
    Comparison, Content, Explanation, Form, FormText, Given, NamedInput, Output, Question, Reader,
    Response, Source, Stream,
};
use oxrdf::{GraphName, NamedNode};

use super::data::{self, Data};
use super::options::Options;
use super::prefixes::Prefixes;
use super::syntax::{Document, Syntax};
use super::{
    DATASET, RESULT, Rdf, appearance, explain, form, notation, result_formats, shacl, sparql,
};

/// An option for single documents, which no suite may set.
const IGNORE_GRAPH_NAMES: &str = "ignore-graph-names";

impl Reader for Rdf {
    fn read_result(&self, files: &[NamedInput], comparison: &Comparison) -> Result<Vec<u8>> {
        let options: Options = comparison.options()?;
        let mut quads = Vec::new();
        for (number, file) in files.iter().enumerate() {
            let Given::File(name, bytes) = &file.content else {
                bail!("a folder cannot be a result");
            };
            if files.len() == 1 && name.to_lowercase().ends_with(".csv") {
                let solutions = result_formats::read_csv(bytes)?;
                return Ok(solutions.canonicalize(&options)?.to_bytes());
            }
            let syntax = Syntax::from_name(name).or_else(|| Syntax::of_xml(bytes));
            let syntax = syntax.with_context(|| Syntax::unknown(name))?;
            let document = Document::new(name, &**bytes, syntax, file.base.as_deref());
            let graph = Some(&file.name).filter(|name| !name.is_empty());
            let graph = graph
                .map(NamedNode::new)
                .transpose()
                .context("the name of a graph")?;
            match document.read()? {
                Data::Dataset(part) => quads.extend(data::apart(part, number, graph.as_ref())),
                result if files.len() == 1 => return Ok(result.canonicalize(&options)?.to_bytes()),
                _ => bail!("{name} holds a query's result, and so cannot be one of several files"),
            }
        }
        if options.shacl_report {
            quads = shacl::reduce(&quads, None)?;
        }
        let data = match options.result_set {
            true => Data::Dataset(quads).or_result_set()?,
            false => Data::Dataset(quads),
        };
        Ok(data.canonicalize(&options)?.to_bytes())
    }

    fn extension(&self, syntax: &str) -> Option<&'static str> {
        let extension = Syntax::from_id(syntax).map(Syntax::extension);
        extension.or(sparql::Grammar::from_id(syntax).map(sparql::Grammar::extension))
    }

    fn syntaxes(&self) -> Vec<&'static str> {
        // JSON-LD's own suites need remote contexts and options, which this reader lacks.
        let is_offered = |it: &Syntax| it.holds_graphs() && *it != Syntax::JsonLd;
        let graphs = Syntax::ALL.into_iter().filter(is_offered);
        let grammars = sparql::Grammar::ALL.map(sparql::Grammar::id);
        graphs.map(Syntax::id).chain(grammars).collect()
    }

    fn answer(&self, question: &Question<'_>, base: &str, _format: &str) -> Response {
        let (name, bytes) = (question.name, question.content);
        if let Some(grammar) = sparql::Grammar::from_id(question.syntax) {
            let accepted = |()| Response::Accepted(Output::canonical(Vec::new()));
            return (grammar.check(name, bytes, base)).map_or_else(Response::from, accepted);
        }
        let Some(syntax) = Syntax::from_id(question.syntax) else {
            return Response::no_reader(question.syntax);
        };
        match Document::new(name, bytes, syntax, Some(base)).canonicalize(&Options::default()) {
            Ok(canonical) => Response::Accepted(Output::canonical(canonical.to_bytes())),
            Err(error) => match error.downcast::<ReadError>() {
                Ok(error) => error.into(),
                Err(error) => Response::crashed(format!("gave up: {error}")),
            },
        }
    }

    fn reaches_outside(&self, question: &Question<'_>) -> Option<String> {
        let is_sparql = question.syntax.starts_with("sparql");
        is_sparql.then(|| model::outside::search(question, &sparql::local_files))?
    }

    fn notation(
        &self,
        syntax: Option<&str>,
        extension: &str,
        _: &[u8],
    ) -> Option<(&'static str, &'static dyn Notation)> {
        let wanted = syntax.unwrap_or(extension);
        let is_wanted = |id: &&str| *id == wanted || self.extension(id) == Some(wanted);
        let id = self.syntaxes().into_iter().find(is_wanted)?;
        Some((
            id,
            if id == Syntax::RdfXml.id() {
                &Xml
            } else {
                &notation::Turtle
            },
        ))
    }

    fn content(&self, syntax: &str) -> Option<&'static Content> {
        Some(match Syntax::from_id(syntax)?.holds_graphs() {
            true => &DATASET,
            false => &RESULT,
        })
    }

    fn syntax_of_xml(&self, bytes: &[u8]) -> Option<&'static str> {
        Syntax::of_xml(bytes).map(Syntax::id)
    }

    fn read(&self, source: Source<'_>) -> Result<Form> {
        ensure!(!source.lenient, "--lenient applies only to topic maps");
        let (name, compared_with) = (source.name, source.compared_with);
        let head = Prefixes::head(&source.bytes).to_vec();
        let syntax = Syntax::from_id(source.syntax);
        let canonical = canonicalize(source, syntax).map_err(|it| with_hint(it, &head, syntax))?;
        // A comparison needs the whole text, and should not hold the dataset beside it.
        let text = match compared_with {
            Some(_) => FormText::Whole(canonical.to_bytes()),
            None => FormText::Streamed(Box::new(Sorted(canonical))),
        };
        Ok(Form::new(name, text).keeping(head))
    }

    fn compare(&self, forms: [&Form; 2], limit: usize) -> Result<Option<Explanation>> {
        let heads = forms.map(|form| form.kept::<Vec<u8>>().map_or(&[][..], |it| it));
        let prefixes = Prefixes::declared_in(&heads);
        let [expected, found] = forms.map(Form::bytes);
        let explanation = explain::explain(&expected, &found, &prefixes, limit);
        if explanation.is_none() {
            form::check(&expected, &forms[0].name)?;
            form::check(&found, &forms[1].name)?;
        }
        Ok(explanation)
    }
}

/// The canonical form of a document in `syntax`, or else of one that is a canonical form itself.
fn canonicalize(source: Source<'_>, syntax: Option<Syntax>) -> Result<canon::rdf::Canonical> {
    let mut comparison = source.comparison.clone();
    let ignores_graph_names = comparison.0.remove(IGNORE_GRAPH_NAMES) == Some(true.into());
    let options: Options = comparison.options()?;
    let mut data = if let Some(syntax) = syntax {
        let document = Document {
            limits: source.limits,
            ..Document::new(source.name, source.bytes, syntax, Some(source.base))
        };
        // A graph that describes a query's result counts as that result beside another one.
        if source.compared_with == Some(&RESULT) {
            document.read()?.or_result_set()?
        } else if ignores_graph_names {
            document.read()?
        } else {
            return document.canonicalize(&options);
        }
    } else {
        form::check(&source.bytes, source.name)?;
        form::read(&source.bytes)?
    };
    if ignores_graph_names && let Data::Dataset(quads) = &mut data {
        for quad in quads {
            quad.graph_name = GraphName::DefaultGraph;
        }
    }
    data.canonicalize(&options)
}

/// An extension may mislead: ontologies are called `.owl` in every syntax.
fn with_hint(error: anyhow::Error, head: &[u8], tried: Option<Syntax>) -> anyhow::Error {
    if let Some(ReadError::Rejected {
        reason, diagnostic, ..
    }) = error.downcast_ref()
        && let Some(other) = appearance::resembled(head, tried)
    {
        let help = format!(
            "it looks like {}, so give `--syntax {}`",
            other.title(),
            other.id()
        );
        return ReadError::rejected(*reason, diagnostic.clone().with_help(help)).into();
    }
    error
}

struct Sorted(canon::rdf::Canonical);

impl Stream for Sorted {
    fn write_to(&self, out: &mut dyn Write) -> io::Result<Vec<String>> {
        self.0.write_to(out).map(|()| Vec::new())
    }
}

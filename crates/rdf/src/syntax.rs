//! The syntaxes of RDF and of SPARQL results, which the Oxigraph crates read.

use std::fmt::Display;

use anyhow::Result;
use canon::rdf::{Canonical, Dataset};
use oxrdf::{GraphName, Quad, Triple};
use oxrdfxml::RdfXmlParser;
use oxttl::{NQuadsParser, NTriplesParser, TriGParser, TurtleParser, TurtleSyntaxError};
use rayon::prelude::*;
use sparesults::{QueryResultsFormat, QueryResultsParser, SliceQueryResultsParserOutput};

use super::data::{self, Data};
use super::guards::{check_json, check_triple_terms, check_xml};
use super::options::Options;
use base::decode::{Rules, Texts, decode};
use base::fault::{self, Position, Source};
use base::text::one_of;
use base::xml;
use base::{Diagnostic, Limits, ReadError};

/// Less text than this is not worth a thread of its own.
const LEAST_SHARE: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Turtle,
    TriG,
    NTriples,
    NQuads,
    RdfXml,
    ResultsXml,
    ResultsJson,
    ResultsTsv,
}

impl Syntax {
    pub const ALL: [Self; 8] = [
        Self::Turtle,
        Self::TriG,
        Self::NTriples,
        Self::NQuads,
        Self::RdfXml,
        Self::ResultsXml,
        Self::ResultsJson,
        Self::ResultsTsv,
    ];

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Turtle => ("turtle", "ttl"),
            Self::TriG => ("trig", "trig"),
            Self::NTriples => ("n-triples", "nt"),
            Self::NQuads => ("n-quads", "nq"),
            Self::RdfXml => ("rdf-xml", "rdf"),
            Self::ResultsXml => ("sparql-results-xml", "srx"),
            Self::ResultsJson => ("sparql-results-json", "srj"),
            Self::ResultsTsv => ("sparql-results-tsv", "tsv"),
        }
    }

    /// What a message calls it.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Turtle => "Turtle",
            Self::TriG => "TriG",
            Self::NTriples => "N-Triples",
            Self::NQuads => "N-Quads",
            Self::RdfXml => "RDF/XML",
            Self::ResultsXml => "SPARQL results XML",
            Self::ResultsJson => "SPARQL results JSON",
            Self::ResultsTsv => "SPARQL results TSV",
        }
    }

    pub fn id(self) -> &'static str {
        self.names().0
    }

    pub fn extension(self) -> &'static str {
        self.names().1
    }

    /// By its id or its extension, in any letter case.
    pub fn from_id(id: &str) -> Option<Self> {
        let is_called = |it: &Self| {
            [it.id(), it.extension()]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(id))
        };
        Self::ALL.into_iter().find(is_called)
    }

    /// By the extension of a file, which may be gzipped.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Self::from_id(name.trim_end_matches(".gz").rsplit_once('.')?.1)
    }

    pub(super) fn unknown(name: &str) -> String {
        let extensions = Self::ALL.map(|it| format!(".{}", it.extension()));
        format!(
            "cannot tell the syntax of {name}: it needs the extension {}",
            one_of(&extensions)
        )
    }

    pub(crate) fn holds_graphs(self) -> bool {
        !matches!(
            self,
            Self::ResultsXml | Self::ResultsJson | Self::ResultsTsv
        )
    }

    fn is_xml(self) -> bool {
        matches!(self, Self::RdfXml | Self::ResultsXml)
    }
}

pub struct Document<'a> {
    pub name: &'a str,
    pub bytes: Vec<u8>,
    pub syntax: Syntax,
    pub base: Option<&'a str>,
    pub limits: Limits,
}

impl<'a> Document<'a> {
    pub fn new(
        name: &'a str,
        bytes: impl Into<Vec<u8>>,
        syntax: Syntax,
        base: Option<&'a str>,
    ) -> Self {
        Self {
            name,
            bytes: bytes.into(),
            syntax,
            base,
            limits: Limits::default(),
        }
    }

    pub fn read(self) -> Result<Data, ReadError> {
        self.with_text(|this, source| {
            let format = match this.syntax {
                Syntax::ResultsXml => QueryResultsFormat::Xml,
                Syntax::ResultsJson => QueryResultsFormat::Json,
                Syntax::ResultsTsv => QueryResultsFormat::Tsv,
                _ => {
                    let mut quads = Vec::new();
                    this.each_quad(source, &mut |quad| quads.push(quad))?;
                    return Ok(Data::Dataset(quads));
                }
            };
            results(source, format)
        })
    }

    /// Unlike [`Self::read`], this never holds the quads as text, and reads lines on every core.
    pub fn canonicalize(self, options: &Options) -> Result<Canonical> {
        if !self.syntax.holds_graphs() {
            return self.read()?.canonicalize(options);
        }
        let dataset = self.with_text(|this, source| {
            let read = |share| {
                let mut dataset = Dataset::new();
                this.each_quad(share, &mut |quad| data::insert(&mut dataset, quad, options))?;
                Ok(dataset)
            };
            let parts: Vec<fault::Result<_>> =
                this.shares(source).into_par_iter().map(read).collect();
            let mut parts = parts.into_iter();
            let mut whole = parts.next().transpose()?.unwrap_or_default();
            for part in parts {
                whole.append(part?);
            }
            Ok(whole)
        })?;
        data::within_limit(dataset.canonicalize())
    }

    /// Parts that can be read apart: runs of whole lines, in a syntax whose lines stand alone.
    fn shares<'t>(&self, mut rest: Source<'t>) -> Vec<Source<'t>> {
        let mut shares = Vec::new();
        let size = LEAST_SHARE.max(rest.text.len() / rayon::current_num_threads());
        while matches!(self.syntax, Syntax::NTriples | Syntax::NQuads)
            && let Some(end) =
                (rest.text.as_bytes().get(size..)).and_then(|it| memchr::memchr(b'\n', it))
        {
            let start = rest.start;
            let text = rest.take(size + end + 1);
            shares.push(Source { text, start });
        }
        shares.push(rest);
        shares
    }

    /// Has `read` read the text, once it is known to be within the limits.
    fn with_text<T>(
        mut self,
        read: impl FnOnce(&Self, Source<'_>) -> fault::Result<T>,
    ) -> Result<T, ReadError> {
        let rules = if self.syntax.is_xml() {
            xml::ENCODING
        } else {
            Rules::UTF_8_ONLY
        };
        with_text(
            self.name,
            std::mem::take(&mut self.bytes),
            rules,
            |source| match self.syntax {
                Syntax::RdfXml | Syntax::ResultsXml => {
                    check_xml(source, self.limits)?;
                    self.limits
                        .with_stack(|| read(&self, without_declaration(source)))
                }
                Syntax::ResultsJson => check_json(source).and_then(|()| read(&self, source)),
                _ => check_triple_terms(source).and_then(|()| read(&self, source)),
            },
        )
    }

    fn each_quad(&self, source: Source<'_>, take: &mut dyn FnMut(Quad)) -> fault::Result<()> {
        let text = source.text.as_bytes();
        let in_default = |triple: Triple| triple.in_graph(GraphName::DefaultGraph);
        let mut take_all = |quads: &mut dyn Iterator<Item = Result<Quad, TurtleSyntaxError>>| {
            for quad in quads {
                take(quad.map_err(|error| {
                    (source.at(error.location().start.offset as usize)).syntax(error.message())
                })?);
            }
            Ok(())
        };
        macro_rules! with_base {
            ($parser:expr) => {
                match self.base {
                    Some(base) => $parser
                        .with_base_iri(base)
                        .map_err(|error| bad_base(base, error))?,
                    None => $parser,
                }
            };
        }
        match self.syntax {
            Syntax::Turtle => take_all(
                &mut with_base!(TurtleParser::new())
                    .for_slice(text)
                    .map(|it| it.map(in_default)),
            ),
            Syntax::TriG => take_all(&mut with_base!(TriGParser::new()).for_slice(text)),
            Syntax::NTriples => take_all(
                &mut NTriplesParser::new()
                    .for_slice(text)
                    .map(|it| it.map(in_default)),
            ),
            Syntax::NQuads => take_all(&mut NQuadsParser::new().for_slice(text)),
            _ => {
                let mut triples = with_base!(RdfXmlParser::new()).for_slice(text);
                while let Some(triple) = triples.next() {
                    let at = source.at(triples.buffer_position() as usize);
                    take(in_default(
                        triple.map_err(|error| at.syntax(error.to_string()))?,
                    ));
                }
                Ok(())
            }
        }
    }
}

/// Has `read` read the text of a document, and tells where in that text it fails.
pub(super) fn with_text<T>(
    name: &str,
    bytes: Vec<u8>,
    rules: Rules,
    read: impl FnOnce(Source<'_>) -> fault::Result<T>,
) -> Result<T, ReadError> {
    let (texts, start) = (Texts::default(), Position::start_of(0));
    let (text, result) = match decode(bytes, rules, &texts) {
        Ok(text) => (text, read(Source { text, start })),
        Err(bad) => (
            texts.keep(bad.text),
            Err(start.plus(bad.offset).encoding(bad.message)),
        ),
    };
    result.map_err(|fault| {
        fault.into_error(|at, message| match at.split() {
            Some((_, offset)) => Diagnostic::new(name, message).at(text, offset),
            None => Diagnostic::new(name, message),
        })
    })
}

pub(super) fn bad_base(base: &str, error: impl Display) -> fault::Fault {
    Position::default().unreadable(format!("the base {base} is not an IRI: {error}"))
}

fn results(source: Source<'_>, format: QueryResultsFormat) -> fault::Result<Data> {
    let fault = |error: sparesults::QueryResultsSyntaxError| {
        let at = error
            .location()
            .map(|at| source.at(at.start.offset as usize));
        at.unwrap_or_default().syntax(error.to_string())
    };
    let parser = QueryResultsParser::from_format(format);
    match parser.for_slice(source.text.as_bytes()).map_err(fault)? {
        SliceQueryResultsParserOutput::Boolean(answer) => Ok(Data::Boolean(answer)),
        SliceQueryResultsParserOutput::Solutions(rows) => {
            let names = rows.variables().iter().map(|it| it.as_str().to_owned());
            let variables = Some(names.collect());
            let rows = rows.map(|row| {
                let row = row.map_err(fault)?;
                let mut solution = Vec::from_iter(
                    row.iter()
                        .map(|(it, term)| (it.as_str().to_owned(), term.clone())),
                );
                solution.sort_by(|a, b| a.0.cmp(&b.0));
                Ok(solution)
            });
            let rows = rows.collect::<fault::Result<_>>()?;
            Ok(Data::Solutions { variables, rows })
        }
    }
}

/// The text is UTF-8 by now, whatever encoding its declaration names.
fn without_declaration(mut source: Source<'_>) -> Source<'_> {
    if source.text.starts_with("<?xml ") {
        source.take(source.text.find("?>").map_or(0, |at| at + 2));
    }
    source
}

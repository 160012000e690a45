//! The syntaxes of RDF and of SPARQL results, and a document in one of them.

use std::fmt::Display;

use anyhow::Result;
use canon::rdf::{Canonical, Dataset};
use oxrdf::Quad;

use super::data::{self, Data};
use super::options::Options;
use super::readers;
use base::decode::{Rules, Texts, decode};
use base::fault::{self, Position, Source};
use base::limits::Budget;
use base::text::one_of;
use base::xml;
use base::{Diagnostic, Limits, ReadError};

/// The root element is looked for in this many bytes.
const XML_HEAD: usize = 256 << 10;
/// What ontologies in RDF/XML are called, besides `.rdf`.
const RDF_XML_EXTENSIONS: [&str; 2] = ["owl", "rdfs"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Turtle,
    TriG,
    NTriples,
    NQuads,
    RdfXml,
    JsonLd,
    ResultsXml,
    ResultsJson,
    ResultsTsv,
}

impl Syntax {
    pub const ALL: [Self; 9] = [
        Self::Turtle,
        Self::TriG,
        Self::NTriples,
        Self::NQuads,
        Self::RdfXml,
        Self::JsonLd,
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
            Self::JsonLd => ("json-ld", "jsonld"),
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
            Self::JsonLd => "JSON-LD",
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
        let id = id.to_ascii_lowercase();
        if RDF_XML_EXTENSIONS.contains(&id.as_str()) {
            return Some(Self::RdfXml);
        }
        Self::ALL
            .into_iter()
            .find(|it| it.id() == id || it.extension() == id)
    }

    /// By the root element, for XML whose extension does not tell its vocabulary.
    pub(crate) fn of_xml(bytes: &[u8]) -> Option<Self> {
        let (head, texts) = (&bytes[..bytes.len().min(XML_HEAD)], Texts::default());
        // The head may end within a character.
        let text =
            decode(head.to_vec(), xml::ENCODING, &texts).unwrap_or_else(|bad| texts.keep(bad.text));
        let source = Source {
            text,
            start: Position::start_of(0),
        };
        readers::syntax_of_root(source, &budget_for(source, Limits::default()))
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
            if !this.syntax.holds_graphs() {
                return readers::result(this.syntax, source, &budget_for(source, this.limits));
            }
            let mut quads = Vec::new();
            this.each_quad(source, &mut |quad| quads.push(quad))?;
            Ok(Data::Dataset(quads))
        })
    }

    /// Unlike [`Self::read`], this never holds the quads as text, and reads lines on every core.
    pub fn canonicalize(self, options: &Options) -> Result<Canonical> {
        if !self.syntax.holds_graphs() {
            return self.read()?.canonicalize(options);
        }
        let dataset = self.with_text(|this, source| {
            if matches!(this.syntax, Syntax::NTriples | Syntax::NQuads) {
                return readers::lines::dataset(this.syntax, source, options);
            }
            let mut dataset = Dataset::new();
            this.each_quad(source, &mut |quad| {
                data::insert(&mut dataset, quad, options)
            })?;
            Ok(dataset)
        })?;
        data::within_limit(dataset.canonicalize())
    }

    fn with_text<T>(
        mut self,
        read: impl FnOnce(&Self, Source<'_>) -> fault::Result<T>,
    ) -> Result<T, ReadError> {
        let rules = match self.syntax {
            Syntax::RdfXml | Syntax::ResultsXml => xml::ENCODING,
            _ => Rules::UTF_8_ONLY,
        };
        let bytes = std::mem::take(&mut self.bytes);
        with_text(self.name, bytes, rules, |source| read(&self, source))
    }

    fn each_quad(&self, source: Source<'_>, take: &mut dyn FnMut(Quad)) -> fault::Result<()> {
        let budget = budget_for(source, self.limits);
        readers::each_quad(self.syntax, source, self.base, &budget, take)
    }
}

fn budget_for(source: Source<'_>, limits: Limits) -> Budget {
    let budget = Budget::new(limits);
    budget.earn(source.text.len());
    budget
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

//! The options of the commands that read RDF or SPARQL results.

use anyhow::{Result, ensure};
use canon::rdf::Canonical;

use super::input::InputOptions;
use rdf::{Document, Options, Syntax};

#[derive(Debug, clap::Args)]
#[group(id = "rdf")]
pub(super) struct RdfOptions {
    /// Compare numbers by value, and not as terms
    #[arg(long, help_heading = "RDF")]
    numbers_by_value: bool,
    /// Let the order of a query's solutions count
    #[arg(long, help_heading = "RDF")]
    ordered: bool,
}

impl RdfOptions {
    /// The canonical form of a document. If it `may_be_result`, a graph that describes a query's
    /// result counts as that result.
    pub(super) fn canonicalize(
        &self,
        document: Document<'_>,
        may_be_result: bool,
    ) -> Result<Canonical> {
        let options = Options {
            numbers_by_value: self.numbers_by_value,
            ordered: self.ordered,
            ..Options::default()
        };
        match may_be_result {
            true => document.read()?.or_result_set()?.canonicalize(&options),
            false => document.canonicalize(&options),
        }
    }

    /// Fails if an option was given that does not apply to the kind of input.
    pub(super) fn check(&self, syntax: Option<Syntax>, input: &InputOptions) -> Result<()> {
        let is_given = self.numbers_by_value || self.ordered;
        ensure!(
            syntax.is_some() || !is_given,
            "the RDF options apply only to RDF and to SPARQL results"
        );
        ensure!(
            syntax.is_none() || !input.lenient,
            "--lenient applies only to topic maps"
        );
        Ok(())
    }
}

//! RDF datasets and SPARQL results: from their syntaxes to canonical bytes, and why two differ.
//!
//! Use it through the crate `cxtm`: nothing here is promised.

#![allow(missing_docs, reason = "only the kit's other crates use this one")]

mod data;
mod explain;
mod form;
mod formats;
mod graph;
mod guards;
mod kind;
mod matching;
mod notation;
mod numbers;
mod options;
mod prefixes;
mod reader;
mod resemblance;
mod result_set;
mod sparql;
mod syntax;
pub mod w3c;

use anyhow::{Result, anyhow, ensure};

pub use self::data::Data;
pub use self::graph::Graph;
pub use self::options::Options;
use self::prefixes::Prefixes;
pub use self::sparql::Query;
pub use self::syntax::{Document, Syntax};
use model::{
    CANONICAL, Canonical, Comparison, Content, Explanation, LISTED, Model, Output, Profile, Reader,
};

/// The name of the model, and of the format that engines emit.
pub const RDF: &str = "rdf";

const DATASET: Content = Content {
    noun: "dataset",
    openings: &["<dataset version="],
};
const RESULT: Content = Content {
    noun: "result",
    openings: &["<solutions version=", "<boolean version="],
};

pub struct Rdf;

const PROFILE: Profile = Profile {
    default_base: Some("http://example.org/case"),
    has_work_limit: true,
    contents: &[DATASET, RESULT],
    ..Profile::new(RDF, &formats::FORMATS)
};

impl Model for Rdf {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn check_options(&self, comparison: &Comparison) -> Result<Option<&'static str>> {
        let options: Options = comparison.options()?;
        Ok(options
            .numbers_by_value
            .then_some("numbers are compared by value, and not as terms"))
    }

    fn canonicalize<'a>(
        &self,
        output: &'a Output,
        comparison: &Comparison,
        expected: Option<&[u8]>,
    ) -> Result<Canonical<'a>> {
        let options: Options = comparison.options()?;
        formats::check_declared_form(output)?;
        let canonical = match output.format {
            CANONICAL if options == Options::default() => return Ok(Canonical::new(&output.bytes)),
            CANONICAL => {
                let data =
                    form::read(&output.bytes).map_err(|error| anyhow!("the result is {error}"))?;
                data.canonicalize(&options)?
            }
            _ => formats::canonicalize_emitted(output, &options, expected)?,
        };
        let canonical = canonical.to_bytes();
        let fitting =
            expected.filter(|it| options.lax_cardinality && matching::is_reduced(it, &canonical));
        Ok(Canonical::new(fitting.map_or(canonical, <[u8]>::to_vec)))
    }

    fn check_canonical(&self, bytes: &[u8], as_baseline: Option<&Comparison>) -> Result<()> {
        let data = form::read(bytes)?;
        if let Some(comparison) = as_baseline {
            ensure!(
                data.canonicalize(&comparison.options()?)?.to_bytes() == bytes,
                "not sorted and labelled as the canonical form is under the `[compare]` options of its suite; write it again"
            );
        }
        Ok(())
    }

    fn explain(&self, expected: &[u8], found: &[u8], input: &[u8]) -> Option<Explanation> {
        let explanation =
            explain::explain(expected, found, &Prefixes::declared_in(&[input]), LISTED);
        Some(explanation.unwrap_or_else(|| Explanation::of_bytes(expected, found)))
    }

    fn reader(&self) -> Option<&dyn Reader> {
        Some(self)
    }
}

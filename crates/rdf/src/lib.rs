//! RDF datasets and SPARQL results: from their syntaxes to canonical bytes, and why two differ.
//!
//! Use it through the crate `cxtm`: nothing here is promised.

#![allow(missing_docs, reason = "only the kit's other crates use this one")]

mod appearance;
mod common_cause;
mod data;
mod explain;
mod fitting;
mod form;
mod formats;
mod graph;
mod guards;
mod kind;
mod matching;
mod notation;
mod numbers;
mod options;
mod order;
mod prefixes;
mod reader;
mod readers;
mod result_formats;
mod result_set;
mod shacl;
mod sparql;
mod sparql_rules;
mod store;
mod syntax;
pub mod w3c;

use std::borrow::Cow;

use anyhow::{Result, anyhow, ensure};

pub use self::data::Data;
pub use self::graph::Graph;
pub use self::options::Options;
use self::prefixes::Prefixes;
pub use self::sparql::Query;
pub use self::syntax::{Document, Syntax};
use model::store::Store;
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
    may_not_tell: true,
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
        let found: Cow<'a, [u8]> = match output.format {
            _ if options.shacl_report => {
                let report = shacl::read_output(output, expected)?;
                report.canonicalize(&options)?.to_bytes().into()
            }
            result_formats::CSV => {
                let solutions = result_formats::read_csv(&output.bytes)?;
                solutions.canonicalize(&options)?.to_bytes().into()
            }
            CANONICAL if options == Options::default() => Cow::from(&output.bytes),
            CANONICAL => {
                let data =
                    form::read(&output.bytes).map_err(|error| anyhow!("the result is {error}"))?;
                data.canonicalize(&options)?.to_bytes().into()
            }
            _ => {
                let canonical = formats::canonicalize_emitted(output, &options, expected)?;
                canonical.to_bytes().into()
            }
        };
        Ok(Canonical::new(match expected {
            Some(expected) => fitting::fit(found, expected, &options)?,
            None => found,
        }))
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

    fn earlier_form(&self, canonical: &[u8]) -> Option<Vec<u8>> {
        form::without_head(canonical)
    }

    fn explain(&self, expected: &[u8], found: &[u8], input: &[u8]) -> Option<Explanation> {
        let explanation =
            explain::explain(expected, found, &Prefixes::declared_in(&[input]), LISTED);
        Some(explanation.unwrap_or_else(|| Explanation::of_bytes(expected, found)))
    }

    fn reader(&self) -> Option<&dyn Reader> {
        Some(self)
    }

    fn store(&self) -> Option<&dyn Store> {
        Some(self)
    }
}

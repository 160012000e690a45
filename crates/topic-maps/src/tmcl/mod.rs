//! Validation against TMCL level 1, the Topic Maps Constraint Language.
//!
//! A schema is topics and associations in the same map as the data, so read both into one map.
//!
//! ```
//! # use topic_maps as cxtm;
//! use cxtm::canon::Locator;
//! use cxtm::syntax::{Reader, Syntax};
//! use cxtm::tmcl::{self, Rule, Verdict};
//!
//! let document = "
//!     %include http://www.isotopicmaps.org/tmcl/templates.ctm
//!     %prefix tmcl http://psi.topicmaps.org/tmcl/
//!     isbn isa tmcl:occurrence-type .
//!     book isa tmcl:topic-type; has-occurrence(isbn, 1, 1) .
//!     emma isa book .";
//! let base = Locator::new("http://example.org/books.ctm")?;
//! let parsed = Reader::new().read(document, &base, Syntax::Ctm)?;
//!
//! let validation = tmcl::validate(&parsed.map, &parsed.base)?;
//! assert_eq!(validation.verdict(), Verdict::Invalid);
//! let violation = &validation.findings()[0];
//! assert_eq!(violation.rule(), Rule::TopicOccurrence);
//! assert_eq!(violation.topic_label().as_deref(), Some("emma"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![allow(
    clippy::mutable_key_type,
    reason = "topics hash by their number, not by the cache in their map"
)]

mod check;
mod datatypes;
mod declarations;
mod finding;
mod hierarchy;
mod index;
mod labels;
mod pattern;
mod rule;
mod schema;
mod vocabulary;

use canon::{Locator, TopicMap};

pub use finding::Finding;
pub use rule::Rule;

use index::Index;
use labels::Labels;
use schema::Schema;

/// Checks `map` against the schema that it holds. Findings name topics relative to `base`, the
/// locator of the document that the map was read from.
///
/// # Errors
///
/// If no verdict can be given: the schema has a level 2 constraint or a regular expression that
/// cannot be translated, or its subtyping is past the limit.
pub fn validate<'m>(map: &'m TopicMap, base: &'m Locator<'_>) -> Result<Validation<'m>, Error> {
    validate_as(map, base, false)
}

/// If `is_lenient`, a datatype may be given as a string.
#[doc(hidden)]
pub fn validate_as<'m>(
    map: &'m TopicMap,
    base: &'m Locator<'_>,
    is_lenient: bool,
) -> Result<Validation<'m>, Error> {
    let labels = Labels::new(base.as_str());
    let index = Index::new(map)?;
    let schema = Schema::read(&index, labels, is_lenient)?;
    let mut warnings = schema.warnings;
    if !schema.faults.is_empty() {
        return Ok(Validation {
            verdict: Verdict::BadSchema,
            findings: schema.faults,
            warnings,
        });
    }
    if warnings.is_empty() && !declarations::has_schema(&index) {
        warnings.push("the map holds no schema at all, so no type is declared and no statement allowed; include one, or merge it in with --schema".to_owned());
    }
    let mut findings = declarations::check(&index, &schema.overlaps, labels);
    warnings.extend(declarations::same_id_warnings(&index, &findings, labels));
    findings.extend(check::constraints(&index, &schema.constraints, labels));
    let verdict = if findings.is_empty() {
        Verdict::Valid
    } else {
        Verdict::Invalid
    };
    Ok(Validation {
        verdict,
        findings,
        warnings,
    })
}

/// What [`validate`] found.
#[derive(Debug)]
#[must_use]
pub struct Validation<'m> {
    verdict: Verdict,
    findings: Vec<Finding<'m>>,
    warnings: Vec<String>,
}

impl<'m> Validation<'m> {
    /// Whether the map is valid.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The violations of an invalid map, or the faults of a bad schema. A valid map has none.
    pub fn findings(&self) -> &[Finding<'m>] {
        &self.findings
    }

    /// What is probably not what the schema's author meant. It does not affect the verdict.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// The three answers that TMCL gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// Every declaration and constraint holds.
    Valid,
    /// The map violates its schema.
    Invalid,
    /// A constraint is malformed, so the data was not checked.
    BadSchema,
}

impl Verdict {
    /// `valid`, `invalid` or `bad-schema`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Invalid => "invalid",
            Self::BadSchema => "bad-schema",
        }
    }
}

/// The map could not be validated, and may be valid or not.
#[derive(Debug, thiserror::Error)]
#[error("cannot validate: {0}")]
pub struct Error(String);

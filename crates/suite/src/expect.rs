//! What a case requires of an engine.

use std::sync::Arc;

use model::{Comparison, RequiredFormat};

use crate::{CaseInput, CaseKind, Source};

#[derive(Clone)]
pub struct Expect {
    pub verdict: Validity,
    pub results: Results,
    /// The check that must refuse the input, in lower case.
    pub check: Option<String>,
    /// The format that the engine must write its result in, if the case is a test of one.
    pub format: Option<&'static RequiredFormat>,
    pub comparison: Arc<Comparison>,
}

/// What an engine must make of an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Validity {
    Accept,
    Reject,
    /// A rejection passes, and so does a result that is allowed.
    Either,
}

/// The outputs that an engine may give when it accepts the input.
#[derive(Clone)]
pub enum Results {
    /// The output is not looked at.
    Ignored,
    /// Any output that can be read in the format that the engine names.
    Readable,
    /// One of these, of which there is at least one.
    OneOf(Vec<Expected>),
}

/// A result that a case allows.
#[derive(Clone)]
pub struct Expected {
    pub source: Source,
    /// One of the model's formats. A baseline is in the canonical one, and is compared as it is.
    pub format: &'static str,
    /// The files that make up the result together, if its model is to read them by their names.
    /// The first, if there is any, is `source`.
    pub files: Option<Vec<CaseInput>>,
}

impl Expect {
    /// The verdict that a case of this kind needs, and nothing more.
    pub fn new(kind: CaseKind, results: Results) -> Self {
        Self {
            verdict: match kind {
                CaseKind::Valid | CaseKind::Smoke => Validity::Accept,
                CaseKind::Invalid => Validity::Reject,
                CaseKind::Either => Validity::Either,
            },
            results,
            check: None,
            format: None,
            comparison: Arc::default(),
        }
    }

    /// The results that are allowed. Empty if the case names none.
    pub fn allowed(&self) -> &[Expected] {
        match &self.results {
            Results::OneOf(results) => results,
            Results::Ignored | Results::Readable => &[],
        }
    }

    /// Where the first allowed result is stored, in whichever format.
    pub fn baseline(&self) -> Option<&Source> {
        self.allowed().first().map(|expected| &expected.source)
    }

    /// The files of all the allowed results.
    pub fn files(&self) -> Vec<&Source> {
        let mut files = Vec::new();
        for expected in self.allowed() {
            files.push(&expected.source);
            let others = expected.files.iter().flatten().skip(1);
            files.extend(others.filter_map(CaseInput::source));
        }
        files
    }
}

impl Results {
    pub fn only(expected: Expected) -> Self {
        Self::OneOf(vec![expected])
    }
}

impl Expected {
    pub fn new(source: Source, format: &'static str) -> Self {
        Self {
            source,
            format,
            files: None,
        }
    }
}

//! What the runner needs to know about a model, and what an engine is asked and answers.
//!
//! Every verdict on an output is one comparison of bytes: the canonical form of what the engine gave
//! against that of what the case expects. A [`Model`] supplies that form.
//!
//! Use it through the crate `cxtm`: nothing here is promised.

#![allow(missing_docs, reason = "only the kit's other crates use this one")]

mod companions;
mod comparison;
mod difference;
mod form;
#[cfg(feature = "html")]
pub mod html;
pub mod notation;
pub mod outside;
mod question;
mod reader;
pub mod request_file;
mod response;
mod root;
mod spelling;
pub mod store;
pub mod text;
pub mod tokens;
pub mod value;

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use base::text::one_of;

pub use companions::{Companions, NameIndex};
pub use comparison::Comparison;
pub use difference::{Difference, DifferenceKind, Differences, Explanation, LISTED};
pub use form::{Content, Form, FormText, Source, Stream};
pub use notation::Notation;
pub use question::{FIRST_INPUT, Given, NamedInput, Neighbours, Question};
pub use reader::Reader;
pub use response::{Answer, Exchange, Output, RefusedStep, Rejection, Response};
pub use root::Root;
pub use spelling::Spelling;
use store::Store;

/// The format that every model has: its own canonical form.
pub const CANONICAL: &str = "cxtm";
/// The format in which engines give a value.
pub const JSON: &str = "json";

/// The checks that every suite has. A rejection need not name one of these, but must name any other.
pub const CHECKS_OF_READING: [&str; 4] = ["encoding", "syntax", "reference", "model"];

/// What a suite compares.
pub trait Model: Sync {
    fn profile(&self) -> &'static Profile;

    /// Fails if the model cannot compare results in this way. Otherwise it gives what every report
    /// must say of the comparison, if that is looser than the model's standard.
    fn check_options(&self, comparison: &Comparison) -> Result<Option<&'static str>> {
        ensure!(comparison.settings().is_empty(), NoOptions);
        Ok(None)
    }

    /// The bytes that are compared, or why the output has none. Where the options leave an engine
    /// some freedom, the model first fits the output to the canonical `expected` result.
    fn canonicalize<'a>(
        &self,
        output: &'a Output,
        comparison: &Comparison,
        expected: Option<&[u8]>,
    ) -> Result<Canonical<'a>>;

    /// Fails unless the bytes read as a canonical form. If they are a baseline, they must also be
    /// exactly what a correct engine gives under its options. The error can follow the word "is".
    fn check_canonical(&self, bytes: &[u8], as_baseline: Option<&Comparison>) -> Result<()>;

    /// Whether an output reads as a result at all, be it right or wrong.
    fn is_readable(&self, output: &Output) -> bool {
        let canonical = self.canonicalize(output, &Comparison::default(), None);
        canonical.is_ok_and(|it| self.check_canonical(&it.bytes, None).is_ok())
    }

    /// The same result in the version of the form that earlier releases wrote, if that is another.
    /// Stored forms and the digests in stored claims are of that version.
    fn earlier_form(&self, _canonical: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// How two canonical forms differ in the model's own terms. `None` leaves it to a byte diff.
    /// The case's input may lend its abbreviations.
    fn explain(&self, _expected: &[u8], _found: &[u8], _input: &[u8]) -> Option<Explanation> {
        None
    }

    /// The kit's own reader of the model's syntaxes, if it has one.
    fn reader(&self) -> Option<&dyn Reader> {
        None
    }

    /// How its cases are put to a SPARQL endpoint, if they can be.
    fn store(&self) -> Option<&dyn Store> {
        None
    }
}

/// The facts about a model that need no code.
#[derive(Debug)]
pub struct Profile {
    /// What `model` in a manifest calls it.
    pub name: &'static str,
    /// What engines may emit besides the canonical form.
    pub formats: &'static [Format],
    /// False if only the verdict counts, so that cases have no baselines.
    pub has_results: bool,
    /// The checks that are answers of their own, each with what it refuses.
    pub verdict_checks: &'static [(&'static str, &'static str)],
    /// The syntax of a suite whose manifest names none, if that is not the suite's id.
    pub default_syntax: Option<&'static str>,
    /// The base of a case that names none, if results must not depend on where an engine finds it.
    pub default_base: Option<&'static str>,
    /// Whether [`Model::canonicalize`] may give up with [`CannotTell`].
    pub may_not_tell: bool,
    /// What `canon` and `diff` read documents as.
    pub contents: &'static [Content],
    /// How the canonical form shows a dependence on the base, if it is written relative to that.
    pub base_signs: Option<BaseSigns>,
}

/// Texts in a canonical form by which `doctor` checks that an adapter hands on the base.
#[derive(Debug)]
pub struct BaseSigns {
    /// An engine needs the case's base to write this.
    pub relative: &'static str,
    /// An engine that lacks the base writes this instead.
    pub absolute: &'static str,
}

/// The canonical form of an output.
pub struct Canonical<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// The output repeated statements, which the engine should have removed itself.
    pub duplicates_removed: bool,
}

/// Something that an engine may emit in place of the canonical form.
#[derive(Debug)]
pub struct Format {
    pub name: &'static str,
    pub help: &'static str,
    /// A dump holds the engine's whole model in a syntax that the reference engine also writes.
    pub is_dump: bool,
    /// The syntaxes whose inputs are in this format themselves, so that copying one may pass.
    pub syntaxes: &'static [&'static str],
    /// A regular expression for output that is meant to be in this format, even if it cannot be read.
    pub looks_like: Option<&'static str>,
    /// What `doctor` advises when two outputs for one input differ, if the format is a likely cause.
    pub advice_if_unstable: Option<&'static str>,
}

/// A format that a case is a test of. Only an engine that writes its answer in it can pass.
#[derive(Debug)]
pub struct RequiredFormat {
    /// What the model reads such an output as, whatever the engine usually emits.
    pub name: &'static str,
    pub title: &'static str,
    pub media_type: &'static str,
    /// Whether an output is meant to be in this format, be it right or wrong.
    pub is_used_by: fn(&[u8]) -> bool,
}

/// Options were given to a model that has none.
#[derive(Debug, thiserror::Error)]
#[error("the model has no options")]
pub struct NoOptions;

/// A result may be right or wrong, and the model cannot tell which: finding its canonical form takes
/// more work than is allowed, or the result does not show all that decides it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CannotTell(pub String);

/// The models that a front end offers. The first is that of a manifest which names none.
#[derive(Clone, Copy)]
pub struct Models(pub &'static [&'static dyn Model]);

impl Models {
    pub fn iter(self) -> impl Iterator<Item = &'static dyn Model> {
        self.0.iter().copied()
    }

    pub fn named(self, name: &str) -> Result<&'static dyn Model> {
        choose(name, self.iter(), |model| model.name())
    }

    /// All that engines may emit, the canonical form first.
    pub fn formats(self) -> impl Iterator<Item = &'static Format> {
        const FORM: Format = Format::new(CANONICAL, "The canonical form, compared as bytes", &[]);
        [&FORM]
            .into_iter()
            .chain(self.iter().flat_map(|model| model.formats()))
    }

    /// The usual extension of the files in a syntax that one of the models reads.
    pub fn extension(self, syntax: &str) -> Option<&'static str> {
        self.iter()
            .find_map(|model| model.reader()?.extension(syntax))
    }

    /// The model whose cases can be put to a SPARQL endpoint.
    pub fn store(self) -> Option<(&'static dyn Model, &'static dyn Store)> {
        self.iter().find_map(|model| Some((model, model.store()?)))
    }

    pub fn format(self, name: &str) -> Result<&'static Format> {
        choose(name, self.formats(), |format| format.name)
    }
}

impl Profile {
    /// The profile of a model that has nothing special to say.
    pub const fn new(name: &'static str, formats: &'static [Format]) -> Self {
        Self {
            name,
            formats,
            has_results: true,
            verdict_checks: &[],
            default_syntax: None,
            default_base: None,
            may_not_tell: false,
            contents: &[],
            base_signs: None,
        }
    }
}

impl Format {
    /// A format that is no dump.
    pub const fn new(
        name: &'static str,
        help: &'static str,
        syntaxes: &'static [&'static str],
    ) -> Self {
        Self {
            name,
            help,
            is_dump: false,
            syntaxes,
            looks_like: None,
            advice_if_unstable: None,
        }
    }
}

impl<'a> Canonical<'a> {
    pub fn new(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self {
            bytes: bytes.into(),
            duplicates_removed: false,
        }
    }
}

impl dyn Model {
    pub fn name(&self) -> &'static str {
        self.profile().name
    }

    pub fn formats(&self) -> &'static [Format] {
        self.profile().formats
    }

    pub fn has_format(&self, name: &str) -> bool {
        name == CANONICAL || self.formats().iter().any(|format| format.name == name)
    }

    /// The checks that every suite of this model has.
    pub fn checks(&self) -> impl Iterator<Item = &'static str> + use<> {
        let own = self.profile().verdict_checks.iter().map(|check| check.0);
        CHECKS_OF_READING.into_iter().chain(own)
    }

    /// The syntaxes that the reference engine reads.
    pub fn syntaxes(&self) -> Vec<&'static str> {
        self.reader().map(Reader::syntaxes).unwrap_or_default()
    }

    pub fn reads(&self, syntax: &str) -> bool {
        self.reader().is_some_and(|reader| reader.reads(syntax))
    }

    /// Takes in what an engine gave. A dump is read at once, since it is nonsense unless it can be.
    pub fn accept(&self, output: Output) -> Response {
        if output.format == CANONICAL {
            return Response::Accepted(output);
        }
        let Some(format) = self.formats().iter().find(|it| it.name == output.format) else {
            let names = Vec::from_iter(self.formats().iter().map(|it| it.name.to_owned()));
            return Response::nonsense(format!(
                "the engine emits {}, which the model {} does not read; say that it emits {}",
                output.format,
                self.name(),
                one_of(&names)
            ));
        };
        if !format.is_dump {
            return Response::Accepted(output);
        }
        match self.canonicalize(&output, &Comparison::default(), None) {
            Ok(canonical) => Response::Accepted(Output {
                duplicates_removed: canonical.duplicates_removed,
                ..Output::canonical(canonical.bytes.into_owned())
            }),
            Err(error) => Response::nonsense(error.to_string()),
        }
    }
}

/// The choice with this name. The error is worded like those about the other keys of a TOML file.
fn choose<T>(
    name: &str,
    choices: impl Iterator<Item = T>,
    name_of: fn(&T) -> &'static str,
) -> Result<T> {
    let mut known = Vec::new();
    let found = choices
        .inspect(|it| known.push(name_of(it)))
        .find(|it| name_of(it) == name);
    found.with_context(|| {
        format!(
            "unknown variant `{name}`, expected one of `{}`",
            known.join("`, `")
        )
    })
}

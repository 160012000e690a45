//! What the runner needs to know about a model, and what an engine is asked and answers.
//!
//! Every verdict on an output is one comparison of bytes: the canonical form of what the engine gave
//! against that of what the case expects. A [`Model`] supplies that form.
//!
//! Use it through the crate `cxtm`: nothing here is promised.

#![allow(missing_docs, reason = "only the kit's other crates use this one")]

mod companions;
mod comparison;
pub mod notation;
mod question;
pub mod request_file;
mod response;
mod root;
pub mod text;
pub mod tokens;
pub mod value;

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};

pub use companions::{Companions, NameIndex};
pub use comparison::Comparison;
pub use notation::Notation;
pub use question::{FIRST_INPUT, Given, NamedInput, Neighbours, Question};
pub use response::{Answer, Output, RefusedStep, Rejection, Response};
pub use root::Root;

/// The format that every model has: its own canonical form.
pub const CANONICAL: &str = "cxtm";
/// The format of the answer to a request case.
pub const JSON: &str = "json";

/// What a suite compares. A simple model implements only the methods that have no default.
pub trait Model: Sync {
    /// What `model` in a manifest calls it.
    fn name(&self) -> &'static str;

    /// What engines may emit besides the canonical form.
    fn formats(&self) -> &'static [Format] {
        &[]
    }

    /// False if only the verdict is compared, and outputs are ignored.
    fn has_baselines(&self) -> bool {
        true
    }

    /// The checks that are answers of their own, each with what it refuses. An engine has to name
    /// such a check, whereas it may leave the checks of reading unnamed.
    fn verdict_checks(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The syntax of a suite whose manifest names none, if that is not the suite's id.
    fn default_syntax(&self) -> Option<&'static str> {
        None
    }

    /// The extension of the cases in a syntax, for a manifest that names none.
    fn default_extension(&self, _syntax: &str) -> Option<&'static str> {
        None
    }

    /// The base of a case that names none, if results must not depend on where an engine finds it.
    fn default_base(&self) -> Option<&'static str> {
        None
    }

    /// Whether the model can compare results in this way. `None` if it has no options.
    fn check_comparison(&self, _comparison: &Comparison) -> Option<Result<()>> {
        None
    }

    /// What every report must say of a suite that is compared in this way.
    fn caveat(&self, _comparison: &Comparison) -> Option<&'static str> {
        None
    }

    /// Whether [`Self::canonicalize`] may give up with [`PastWorkLimit`].
    fn has_work_limit(&self) -> bool {
        false
    }

    /// Takes in what an engine gave for the input that it read under `base`. A dump is read here,
    /// and a format that the model does not have is nonsense.
    fn accept(&self, output: Output, _base: &str) -> Response {
        let format = output.format;
        if format == CANONICAL || self.formats().iter().any(|it| it.name == format) {
            return Response::Accepted(output);
        }
        Response::nonsense(format!(
            "the engine emits {format}, which the model {} does not read",
            self.name()
        ))
    }

    /// The bytes that are compared, or why the output has none. Where a suite allows several
    /// results, the model first fits the output to the canonical `expected` one.
    fn canonicalize<'a>(
        &self,
        output: &'a Output,
        _comparison: &Comparison,
        _expected: Option<&[u8]>,
    ) -> Result<Cow<'a, [u8]>> {
        Ok(Cow::Borrowed(&output.bytes))
    }

    /// The canonical form of an expected result that any number of files make up together.
    fn canonicalize_files(
        &self,
        _files: &[NamedInput],
        _comparison: &Comparison,
    ) -> Result<Vec<u8>> {
        bail!(
            "the model {} takes its expected result from one file",
            self.name()
        )
    }

    /// Whether the bytes read as a canonical form at all. The error can follow the word "is".
    fn check_canonical(&self, bytes: &[u8]) -> Result<()>;

    /// Whether a correct engine could match this baseline. The error can follow the word "is".
    fn check_baseline(
        &self,
        bytes: &[u8],
        _comparison: &Comparison,
        _is_request: bool,
    ) -> Result<()> {
        self.check_canonical(bytes)
    }

    /// How two canonical forms differ in the model's own terms. `None` leaves it to a byte diff.
    /// The case's input may lend its abbreviations.
    fn explain(&self, _expected: &[u8], _found: &[u8], _input: &[u8]) -> Option<Explanation> {
        None
    }

    /// The syntaxes that the reference engine reads.
    fn syntaxes(&self) -> Vec<&'static str>;

    /// Like [`Self::syntaxes`], but other spellings may count too.
    fn reads(&self, syntax: &str) -> bool {
        self.syntaxes().contains(&syntax)
    }

    /// The reference engine's response, in the canonical form or as a dump in `format`.
    fn answer(&self, question: &Question<'_>, base: &str, format: &str) -> Response;

    /// Where the input needs a file outside its folder, if it does. No engine is handed that file,
    /// so neither a failure nor a rejection would say anything about the engine.
    fn reaches_outside(&self, _question: &Question<'_>) -> Option<String> {
        None
    }

    /// The syntax of a file that is to be shrunk, and the units that may be cut from it. `None` if
    /// the file is not one of this model's. `syntax` is what the user said, in lower case.
    fn notation(
        &self,
        syntax: Option<&str>,
        extension: &str,
        _text: &[u8],
    ) -> Option<(&'static str, &'static dyn Notation)> {
        let wanted = syntax.unwrap_or(extension);
        let syntax = self.syntaxes().into_iter().find(|it| *it == wanted)?;
        Some((syntax, &notation::Json))
    }

    /// For `doctor`: a problem and its cure, if the output shows a mistake in an adapter's wiring.
    fn wiring_mistake(
        &self,
        _output: &Output,
        _expected: &str,
    ) -> Option<(&'static str, &'static str)> {
        None
    }

    /// For `doctor`: whether an engine needs the case's base to arrive at this canonical form.
    fn depends_on_base(&self, _expected: &str) -> bool {
        false
    }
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
    /// What `doctor` advises when two outputs for one input differ, if the format is a likely cause.
    pub advice_if_unstable: Option<&'static str>,
}

/// How an engine's output differs from what is expected. Both parts are bounded and safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// One line.
    pub summary: String,
    /// A line for each difference. If this is empty, a byte diff takes its place.
    pub detail: String,
}

/// A result may be right or wrong, but finding its canonical form takes more work than is allowed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PastWorkLimit(pub String);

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
        let canonical = &Format {
            name: CANONICAL,
            help: "The canonical form, compared as bytes",
            is_dump: false,
            syntaxes: &[],
            advice_if_unstable: None,
        };
        [canonical]
            .into_iter()
            .chain(self.iter().flat_map(Model::formats))
    }

    pub fn format(self, name: &str) -> Result<&'static Format> {
        choose(name, self.formats(), |format| format.name)
    }
}

impl dyn Model {
    /// The checks that every suite of this model has.
    pub fn checks(&self) -> impl Iterator<Item = &'static str> + use<> {
        let of_reading = ["encoding", "syntax", "reference", "model"];
        of_reading
            .into_iter()
            .chain(self.verdict_checks().iter().map(|check| check.0))
    }

    pub fn has_format(&self, name: &str) -> bool {
        name == CANONICAL || self.formats().iter().any(|format| format.name == name)
    }

    /// Whether an output reads as a result at all, be it right or wrong.
    pub fn check_readable(&self, output: &Output) -> Result<()> {
        ensure!(
            output.http_status.is_none_or(|status| status < 300),
            "a redirect gives no result"
        );
        self.check_canonical(&self.canonicalize(output, &Comparison::default(), None)?)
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

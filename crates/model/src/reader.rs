//! The part of a model that reads its syntaxes: the reference engine.

use anyhow::{Result, bail};

use crate::{Comparison, NamedInput, Notation, Output, Question, Response, notation};

/// The kit's own reader of a model's syntaxes.
pub trait Reader: Sync {
    fn syntaxes(&self) -> Vec<&'static str>;

    /// Like [`Self::syntaxes`], but other spellings may count too.
    fn reads(&self, syntax: &str) -> bool {
        self.syntaxes().contains(&syntax)
    }

    /// The usual extension of the files in a syntax.
    fn extension(&self, _syntax: &str) -> Option<&'static str> {
        None
    }

    /// The reference engine's response, in the canonical form or as a dump in `format`.
    fn answer(&self, question: &Question<'_>, base: &str, format: &str) -> Response;

    /// The canonical form of an expected result that any number of files make up together.
    fn read_result(&self, _files: &[NamedInput], _comparison: &Comparison) -> Result<Vec<u8>> {
        bail!("this model takes its expected result from one file")
    }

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

//! The part of a model that reads its syntaxes: the reference engine.

use anyhow::{Result, bail};

use crate::{
    Comparison, Content, Explanation, Form, NamedInput, Notation, Question, Response, Source,
    notation,
};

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

    /// What a document with this syntax id or extension holds, if [`Self::read`] reads it.
    fn content(&self, _syntax: &str) -> Option<&'static Content> {
        None
    }

    /// The syntax that the root element of a `.xml` file declares, if it is one of this model's.
    fn syntax_of_xml(&self, _bytes: &[u8]) -> Option<&'static str> {
        None
    }

    /// The canonical form of a document that a user named.
    fn read(&self, source: Source<'_>) -> Result<Form> {
        bail!("{} has no canonical form", source.name)
    }

    /// Like [`Model::explain`](crate::Model::explain), for forms that need not be in memory. It
    /// lists up to `limit` differences, and fails if either is no canonical form.
    fn compare(&self, _forms: [&Form; 2], _limit: usize) -> Result<Option<Explanation>> {
        Ok(None)
    }
}

//! What a model must tell the runner, so that a SPARQL endpoint can be the engine.

use anyhow::Result;

use crate::{Question, Response};

/// The tag of a case that would make a store reach another address. No endpoint is sent one.
pub const REMOTE: &str = "remote";

pub trait Store: Sync {
    /// The syntaxes that a store can be asked about.
    fn syntaxes(&self) -> &'static [&'static str];

    /// What to send for a question, or else the response that stands for not asking.
    fn requests(&self, question: &Question<'_>) -> Result<Requests, Response>;

    /// A store's content in the model's first format, from its solutions in JSON for `?s`, `?p`,
    /// `?o` and `?g`.
    fn content(&self, solutions: &[u8]) -> Result<Vec<u8>>;
}

pub struct Requests {
    /// The update that fills an empty store with the case's data, if it has any.
    pub loading: Option<String>,
    pub operation: Operation,
    /// The case's own text, after a declaration of its base.
    pub text: Vec<u8>,
    /// The media types that the store may answer in, the best first, each with its format.
    pub media_types: Vec<(&'static str, &'static str)>,
    /// Whether the text need only be parsed, although a store also runs it.
    pub is_syntax_test: bool,
    /// Whether the result may be wrong in a store whose default graph shows all its graphs.
    pub needs_graphs_apart: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Query,
    Update,
}

//! The trait that a Rust engine implements, and how the runner asks through it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Deref;
use std::path::Path;

use model::{self, Answer, Model, Question, Rejection};
use runner::engine::{self, Description, Identity, Stage, StagedInput, Stages, Unavailable};

/// An engine in the same process as the kit.
///
/// A panic fails one case. There is no time-out, since a thread cannot be stopped: run an engine
/// that may hang as a command.
pub trait Engine: Sync {
    /// What reports call the engine.
    fn name(&self) -> &str;

    /// Reads one input. Several threads call this at once.
    ///
    /// # Errors
    ///
    /// If the engine could not do its job. That fails the case even if the input is invalid: only
    /// [`Response::rejected`] is a rejection.
    fn read(&self, input: &Input<'_>) -> Result<Response, Failure>;

    /// The release under test, for reports.
    fn version(&self) -> Option<&str> {
        None
    }

    /// Whether the engine claims a syntax, such as `ctm`. The cases of others are untested.
    fn claims(&self, syntax: &str) -> bool {
        let _ = syntax;
        true
    }

    /// What [`Response::accepted`] holds.
    fn emits(&self) -> Emits {
        Emits::Usual
    }

    /// Replaces the engine's data with a fixture, for the suites that have some. No input is
    /// being read meanwhile.
    ///
    /// # Errors
    ///
    /// If it cannot, as by default. The cases that need the fixture are then `cantTell`.
    fn load_fixture(&self, name: &str, content: &[u8]) -> Result<(), Failure> {
        let _ = content;
        Err(
            format!("the engine does not implement `load_fixture`, so it cannot load {name}")
                .into(),
        )
    }
}

/// Any error of an engine's own.
pub type Failure = Box<dyn std::error::Error>;

/// What an engine gives for an input that it accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emits {
    /// What the preset or the manifest says, and otherwise the canonical form.
    Usual,
    /// The canonical form, which is compared as bytes.
    Cxtm,
    /// The merged map as JTM, which the kit canonicalizes.
    Jtm,
    /// The merged map as XTM 2, which the kit canonicalizes.
    Xtm,
    /// A JSON value, which the kit canonicalizes.
    Json,
    /// Text, which is compared as the suite says.
    Text,
    /// N-Quads for a graph, and SPARQL results JSON for solutions or a boolean.
    Rdf,
}

/// One input. Nothing in it tells whether it is valid.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    syntax: &'a str,
    path: &'a Path,
    base: &'a str,
    bytes: &'a [u8],
    named: &'a [StagedInput],
}

/// One of the files of a named input.
#[derive(Clone, Copy, Debug)]
pub struct InputFile<'a>(&'a StagedInput);

/// What an engine made of an input.
#[derive(Clone, Debug)]
pub struct Response(Result<Vec<u8>, Rejection>);

impl<'a> Input<'a> {
    /// The suite's syntax, such as `ctm` or `xtm21`.
    pub fn syntax(&self) -> &'a str {
        self.syntax
    }

    /// Where the input lies, in a scratch folder with the files that it includes.
    pub fn path(&self) -> &'a Path {
        self.path
    }

    /// The IRI to read the input under: the one that the case gives, or else that of [`Self::path`].
    pub fn base(&self) -> &'a str {
        self.base
    }

    /// Where the input with this name lies, in a suite that names its inputs. If several files
    /// have the name, this is the first of [`Self::files`].
    pub fn named(&self, name: &str) -> Option<&'a Path> {
        self.files(name).next().map(|file| file.path())
    }

    /// Every file with this name, such as each named graph of a query, with its base.
    pub fn files(&self, name: &str) -> impl Iterator<Item = InputFile<'a>> {
        self.named
            .iter()
            .filter(move |input| input.name == name)
            .map(InputFile)
    }

    /// The content of the file.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }
}

impl<'a> InputFile<'a> {
    /// Where the file or folder lies.
    pub fn path(&self) -> &'a Path {
        Path::new(&self.0.path)
    }

    /// The IRI to read it under, which is also the name of a graph.
    pub fn base(&self) -> &'a str {
        &self.0.base
    }
}

impl Response {
    /// The input is valid, and this is the result. For TMCL the result is ignored.
    pub fn accepted(output: impl Into<Vec<u8>>) -> Self {
        Self(Ok(output.into()))
    }

    /// The input is invalid.
    pub fn rejected(message: impl Display) -> Self {
        Self(Err(Rejection {
            message: message.to_string(),
            ..Rejection::default()
        }))
    }

    /// The input is invalid, as this check found: `syntax`, `model`, TMCL's `violation`, and so on.
    pub fn rejected_by(check: &str, message: impl Display) -> Self {
        Self(Err(Rejection {
            message: message.to_string(),
            check: Some(check.to_owned()),
        }))
    }
}

/// A user's engine as the runner sees engines. `E` borrows it or owns it.
pub(super) struct Linked<E> {
    engine: E,
    description: Description,
    stages: Stages,
}

impl<E: Deref<Target: Engine>> Linked<E> {
    pub(super) fn new(
        engine: E,
        identity: Identity,
        usual_format: &'static str,
        declined_tags: BTreeMap<String, String>,
    ) -> Result<Self, Unavailable> {
        let mut description = Description::in_process(engine.name());
        description.identity = Identity {
            name: engine.name().to_owned(),
            version: engine.version().map(str::to_owned),
            language: Some("Rust".to_owned()),
            ..identity
        };
        description.declined_tags = declined_tags;
        description.emits = match engine.emits() {
            Emits::Usual => usual_format,
            Emits::Cxtm => "cxtm",
            Emits::Jtm => "jtm",
            Emits::Xtm => "xtm",
            Emits::Json => "json",
            Emits::Text => "text",
            Emits::Rdf => "rdf",
        };
        Ok(Self {
            engine,
            description,
            stages: Stages::new()?,
        })
    }

    fn respond(&self, question: &Question<'_>, stage: &Stage) -> model::Response {
        let input = Input {
            syntax: question.syntax,
            path: Path::new(stage.path()),
            base: stage.base(),
            bytes: question.content,
            named: stage.inputs(),
        };
        model::Response::catching_panics(|| match self.engine.read(&input) {
            Ok(Response(Ok(output))) => {
                question.accepted(output, self.description.emits, stage.base())
            }
            Ok(Response(Err(rejection))) => model::Response::Rejected(rejection),
            Err(failure) => model::Response::crashed(failure.to_string()),
        })
    }
}

impl<E: Deref<Target: Engine> + Sync> engine::Engine for Linked<E> {
    fn description(&self) -> &Description {
        &self.description
    }

    fn declines(
        &self,
        _model: &'static dyn Model,
        syntax: &str,
        is_request: bool,
    ) -> Option<String> {
        if is_request {
            return Some(engine::NEEDS_HTTP.to_owned());
        }
        (!self.engine.claims(syntax)).then(|| engine::unclaimed(syntax))
    }

    fn ask(&self, question: &Question<'_>) -> Answer {
        let response = match self.stages.stage(question) {
            Ok(stage) => stage.hide_in_response(self.respond(question, &stage)),
            Err(Unavailable(cause)) => model::Response::Unavailable { cause },
        };
        response.into()
    }

    fn load_fixture(&self, name: &str, content: &[u8]) -> Result<(), Unavailable> {
        self.engine
            .load_fixture(name, content)
            .map_err(|failure| Unavailable(failure.to_string()))
    }
}

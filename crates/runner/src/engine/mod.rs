//! How an engine is asked: in process, by a command, as a long-lived process or over HTTP.
//!
//! Nothing here knows a baseline or whether a case is valid, and nothing here gives a verdict.

mod capture;
mod command;
mod config;
mod context;
mod deadline;
mod description;
mod external;
mod file;
#[cfg(feature = "http")]
mod http;
mod json_lines;
mod naming;
mod process;
mod protect;
mod reference;
mod staging;
mod template;
#[cfg(unix)]
mod watcher;
pub mod wire;

pub use config::Config;
pub use description::{Agent, Description, Identity, Transport};
pub use json_lines::Caller;
pub use staging::{Stage, StagedInput, Stages};

use std::time::Duration;

use crate::run::Redaction;
use base::Cancel;
use model::{Answer, Model, Question};

/// Why an engine that is not a server is not asked about request cases.
pub const NEEDS_HTTP: &str = "request cases need an HTTP engine";

/// Why an engine is not asked about a syntax that it does not list.
pub fn unclaimed(syntax: &str) -> String {
    format!("the engine does not claim the syntax {syntax}")
}

/// A running engine. Dropping it ends its processes; [`Engine::stop`] also reports what went wrong.
pub trait Engine: Sync {
    /// Who the engine is and how it is run, with what its handshake added.
    fn description(&self) -> &Description;

    /// Why the engine is not to be asked about a suite of this kind, or `None` if it claims it.
    fn declines(&self, model: &'static dyn Model, syntax: &str, is_request: bool)
    -> Option<String>;

    /// What must be applied to all that the engine says, before it is shown or stored.
    fn redaction(&self) -> Redaction {
        Redaction::default()
    }

    /// Asks about one input. Many threads may call this at once.
    fn ask(&self, question: &Question<'_>) -> Answer;

    /// A faster way for one thread to ask many questions, if the engine has one.
    fn pipeline(&self) -> Option<Box<dyn Pipeline + '_>> {
        None
    }

    /// Replaces the engine's data with a fixture. No question may be open meanwhile.
    fn load_fixture(&self, name: &str, _content: &[u8]) -> Result<(), Unavailable> {
        Err(Unavailable::without_loader(name))
    }

    /// Ends the engine's processes and runs its `teardown` commands.
    fn stop(&mut self) -> Result<(), Unavailable> {
        Ok(())
    }
}

/// Lets an engine work on the next questions while its last answer is judged.
pub trait Pipeline {
    /// Whether to announce another question before asking one. It is true if none is open.
    fn has_room(&self) -> bool;

    /// Says that this question will be asked after those that were announced before.
    fn announce(&mut self, question: &Question<'_>);

    /// The answer to the oldest open question, which this must be, and the time that it alone took.
    fn ask(&mut self, question: &Question<'_>) -> (Answer, Duration);
}

/// Why an engine could not be started, set up or torn down, in words for its developer.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(pub String);

/// Runs the engine's `setup` commands, starts it and waits until it is ready. Once `cancel`
/// is requested, every open question ends as interrupted.
pub fn start(config: &Config, cancel: &Cancel) -> Result<Box<dyn Engine>, Unavailable> {
    Ok(match config.transport {
        Transport::InProcess => Box::new(reference::Reference::new(config.models)),
        _ => Box::new(external::External::start(config, cancel)?),
    })
}

impl Unavailable {
    fn redacted(self, redaction: &Redaction) -> Self {
        Self(redaction.text(&self.0))
    }

    /// A cause, followed by what the process wrote to standard error.
    fn with_log(cause: String, log: &str) -> Self {
        match log.trim_end() {
            "" => Self(cause),
            log => Self(format!("{cause}\n{log}")),
        }
    }

    fn without_loader(fixture: &str) -> Self {
        Self(format!(
            "the engine has no `setup` command with {{fixture}} to load {fixture}"
        ))
    }
}

//! How an engine is asked: in process, by a command, as a long-lived process or over HTTP.
//!
//! Nothing here knows a baseline or whether a case is valid, and nothing here gives a verdict.

mod capture;
mod command;
mod companions;
mod config;
mod context;
mod deadline;
mod description;
mod external;
mod file;
mod http;
pub(crate) mod interrupt;
mod json_lines;
mod output;
mod process;
mod question;
mod reference;
mod response;
pub(crate) mod serve;
mod staging;
mod template;
mod wire;

pub(crate) use companions::{Companions, NameIndex};
pub(crate) use config::Config;
pub(crate) use description::{Assertor, Description, Developer, Emits, Identity, Transport};
pub(crate) use output::accept;
pub(crate) use question::{Alone, Neighbours, Question, Task};
pub(crate) use reference::{catch_panic, reaches_outside};
pub(crate) use response::{Answer, Output, RefusedStep, Rejection, Response};
pub(crate) use staging::Stage;

/// A running engine. Dropping it ends its processes; [`Engine::stop`] also reports what went wrong.
pub(crate) trait Engine: Sync {
    /// Who the engine is and how it is run, with what its handshake added.
    fn description(&self) -> &Description;

    /// Why the engine is not to be asked about this syntax, or `None` if it claims it.
    fn declines(&self, syntax: &str, _task: Task) -> Option<String> {
        self.description().declines(syntax)
    }

    /// Asks about one input. Many threads may call this at once.
    fn ask(&self, question: &Question<'_>) -> Answer;

    /// Replaces the engine's data with a fixture. No question may be open meanwhile.
    fn load_fixture(&self, name: &str, _content: &[u8]) -> Result<(), Unavailable> {
        Err(Unavailable::without_loader(name))
    }

    /// Ends the engine's processes and runs its `teardown` commands.
    fn stop(&mut self) -> Result<(), Unavailable> {
        Ok(())
    }
}

/// Why an engine could not be started, set up or torn down, in words for its developer.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Unavailable(pub String);

/// Runs the engine's `setup` commands, starts it and waits until it is ready.
pub(crate) fn start(config: &Config) -> Result<Box<dyn Engine>, Unavailable> {
    Ok(match config.transport {
        Transport::InProcess => Box::new(reference::Reference::new()),
        _ => Box::new(external::External::start(config)?),
    })
}

impl Unavailable {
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

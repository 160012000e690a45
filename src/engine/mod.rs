//! How an engine is asked: in process, by a command, as a long-lived process or over HTTP.
//!
//! Nothing here knows a baseline or whether a case is valid, and nothing here gives a verdict.

mod config;
mod description;
mod file;
pub(crate) mod interrupt;
mod question;
mod response;
mod template;

pub(crate) use config::Config;
pub(crate) use description::{Assertor, Description, Developer, Emits, Identity, Transport};
pub(crate) use question::{Alone, Neighbours, Question, Task};
pub(crate) use response::{Answer, Output, Rejection, Response};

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
        Err(Unavailable(format!(
            "the engine has no `setup` command with {{fixture}}, so {name} cannot be loaded"
        )))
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
    Err(Unavailable(format!(
        "{} cannot be started",
        config.description().identity.name
    )))
}

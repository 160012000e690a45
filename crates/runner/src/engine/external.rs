//! An engine outside this process: its life from `setup` to `teardown`, whatever the transport.

use std::sync::{Arc, OnceLock};

use super::context::Context;
use super::wire::Handshake;
use super::{Config, Description, Engine, NEEDS_HTTP, Pipeline, Transport, Unavailable};
use super::{command, json_lines};
use crate::run::Redaction;
use base::Cancel;
use model::{Answer, Model, Question, Response};

/// A way to put questions to an engine. Dropping it ends the engine's processes.
pub(super) trait Connection: Sync {
    fn ask(&self, question: &Question<'_>) -> Result<Answer, Unavailable>;

    fn pipeline(&self) -> Option<Box<dyn Pipeline + '_>> {
        None
    }

    fn load_fixture(
        &self,
        context: &Context,
        name: &str,
        content: &[u8],
    ) -> Result<(), Unavailable> {
        context.load(name, content, &[])
    }

    /// Removes what the cases have left with the engine.
    fn close(&self) -> Result<(), Unavailable> {
        Ok(())
    }
}

pub(super) struct External {
    context: Arc<Context>,
    description: Description,
    /// `None` until the engine has started, and after it has stopped.
    connection: Option<Box<dyn Connection>>,
    torn_down: bool,
}

impl External {
    pub(super) fn start(config: &Config, cancel: &Cancel) -> Result<Self, Unavailable> {
        let context = Arc::new(Context::new(config, cancel)?);
        // The engine is built first, so that dropping it tears down a set-up that failed half-way.
        let mut engine = Self {
            context,
            description: config.description(),
            connection: None,
            torn_down: false,
        };
        // The caller gets no engine to ask for its redaction.
        match engine.connect() {
            Ok(()) => Ok(engine),
            Err(failure) => Err(failure.redacted(&engine.redaction())),
        }
    }

    fn connect(&mut self) -> Result<(), Unavailable> {
        let (context, description) = (Arc::clone(&self.context), &mut self.description);
        context.set_up()?;
        self.connection = Some(match description.transport {
            Transport::Command => command::connect(context),
            Transport::JsonLines => json_lines::connect(context, description)?,
            #[cfg(feature = "http")]
            Transport::Http => super::http::connect(context, description)?,
            #[cfg(feature = "http")]
            Transport::Sparql => super::http::endpoint::connect(context, description)?,
            #[cfg(not(feature = "http"))]
            Transport::Http | Transport::Sparql => {
                return Err(Unavailable("this cxtm cannot ask a server".to_owned()));
            }
            Transport::InProcess => unreachable!("an external engine has a transport"),
        });
        Ok(())
    }

    fn connection(&self) -> Result<&dyn Connection, Unavailable> {
        self.connection
            .as_deref()
            .ok_or_else(|| Unavailable("the engine has stopped".to_owned()))
    }
}

impl Engine for External {
    fn description(&self) -> &Description {
        &self.description
    }

    fn declines(
        &self,
        _model: &'static dyn Model,
        syntax: &str,
        is_request: bool,
    ) -> Option<String> {
        if is_request && self.description.transport != Transport::Http {
            return Some(NEEDS_HTTP.to_owned());
        }
        self.description.declines(syntax)
    }

    fn redaction(&self) -> Redaction {
        self.context.redaction()
    }

    fn ask(&self, question: &Question<'_>) -> Answer {
        if self.context.cancel.is_requested() {
            return Response::Interrupted.into();
        }
        match self
            .connection()
            .and_then(|connection| connection.ask(question))
        {
            Ok(answer) => answer,
            Err(_) if self.context.cancel.is_requested() => Response::Interrupted.into(),
            Err(Unavailable(cause)) => Response::Unavailable { cause }.into(),
        }
    }

    fn pipeline(&self) -> Option<Box<dyn Pipeline + '_>> {
        self.connection.as_ref()?.pipeline()
    }

    fn load_fixture(&self, name: &str, content: &[u8]) -> Result<(), Unavailable> {
        self.connection()?
            .load_fixture(&self.context, name, content)
    }

    fn stop(&mut self) -> Result<(), Unavailable> {
        let closed = self.connection.take().map_or(Ok(()), |it| it.close());
        if std::mem::replace(&mut self.torn_down, true) {
            return Ok(());
        }
        let torn_down = closed.and(self.context.tear_down());
        torn_down.map_err(|failure| failure.redacted(&self.redaction()))
    }
}

impl Drop for External {
    fn drop(&mut self) {
        // Whoever wants to hear of a failed teardown calls `stop`.
        let _ = self.stop();
    }
}

/// Guards the later starts of a long-lived engine.
pub(super) struct Restarts {
    handshake: Handshake,
    /// The first failure is kept, or every remaining case would wait for the start time-out again.
    failure: OnceLock<Unavailable>,
}

impl Restarts {
    pub(super) fn after(handshake: Handshake) -> Self {
        Self {
            handshake,
            failure: OnceLock::new(),
        }
    }

    /// Starts the engine again, which must then be the engine that the record describes.
    pub(super) fn attempt<T>(
        &self,
        start: impl FnOnce() -> Result<(T, Handshake), Unavailable>,
    ) -> Result<T, Unavailable> {
        if let Some(failure) = self.failure.get() {
            return Err(failure.clone());
        }
        let failure = match start() {
            Ok((started, handshake)) if handshake == self.handshake => return Ok(started),
            Ok(_) => Unavailable("the engine's handshake changed during the run".to_owned()),
            Err(failure) => failure,
        };
        Err(self.failure.get_or_init(|| failure).clone())
    }
}

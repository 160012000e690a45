//! An engine in the process that started the kit, which speaks JSON lines over the kit's own
//! standard input and output.

use std::io::{self, BufRead, Write};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, anyhow};
use base::Cancel;
use model::{Answer, Model, Question, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::worker::parse_handshake;
use crate::engine::wire::{self, Handshake, LineReply, LineRequest};
use crate::engine::{Config, Description, Engine, NEEDS_HTTP, Stage, Stages, Unavailable};

/// It can be asked only one question at a time.
pub struct Caller {
    config: Config,
    description: Description,
    stages: Stages,
    last_id: AtomicU64,
    /// This is requested once the caller has gone.
    pub cancel: Cancel,
}

impl Caller {
    /// Waits for the caller's first line.
    pub fn handshake() -> Result<Handshake> {
        let line = next_line()?.context("standard input ended before the handshake")?;
        parse_handshake(&line)
            .map_err(|cause| anyhow!("the line {} is no handshake: {cause}", wire::excerpt(&line)))
    }

    /// Of `config`, only what describes the engine is used, and not how to start it.
    pub fn new(config: &Config, handshake: &Handshake) -> Result<Self> {
        let described = config.description();
        let mut description = Description {
            identity: described.identity,
            emits: described.emits,
            syntaxes: described.syntaxes,
            declined_tags: described.declined_tags,
            ..Description::in_process("")
        };
        handshake.complete(&mut description, config)?;
        Ok(Self {
            config: config.clone(),
            description,
            stages: Stages::new()?,
            last_id: AtomicU64::new(0),
            cancel: Cancel::default(),
        })
    }

    pub fn send(&self, message: &impl Serialize) -> io::Result<()> {
        let mut out = io::stdout().lock();
        out.write_all(&wire::to_line(message))?;
        out.flush()
    }

    /// The next message, or `None` at the end of the input.
    pub fn receive<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let Some(line) = next_line()? else {
            return Ok(None);
        };
        let message = wire::object(&line).map(Some);
        message.map_err(|cause| anyhow!("the line {} is no order: {cause}", wire::excerpt(&line)))
    }

    fn exchange(&self, question: &Question<'_>, stage: &Stage) -> Result<Response, Unavailable> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let request = LineRequest::new(id, question, stage)?;
        let Ok(Some(line)) = self.send(&request).and_then(|()| next_line()) else {
            self.cancel.request();
            return Ok(Response::Interrupted);
        };
        if line.len() > self.config.max_output {
            return Ok(self.config.too_long());
        }
        Ok(match wire::object::<LineReply>(&line) {
            Ok(reply) if reply.id == id => {
                super::interpret(reply, question, self.description.emits, stage.base())
            }
            Ok(reply) => super::wrong_id(&reply, id),
            Err(cause) => {
                let shown = wire::excerpt(&line);
                Response::nonsense(format!("the line {shown} is no answer: {cause}"))
            }
        })
    }
}

impl Engine for Caller {
    fn description(&self) -> &Description {
        &self.description
    }

    fn declines(&self, _: &'static dyn Model, syntax: &str, is_request: bool) -> Option<String> {
        match is_request {
            true => Some(NEEDS_HTTP.to_owned()),
            false => self.description.declines(syntax),
        }
    }

    fn ask(&self, question: &Question<'_>) -> Answer {
        let response = self.stages.stage(question).and_then(|stage| {
            let response = self.exchange(question, &stage)?;
            Ok(stage.hide_in_response(response))
        });
        let unavailable = |Unavailable(cause)| Response::Unavailable { cause };
        response.unwrap_or_else(unavailable).into()
    }

    fn load_fixture(&self, name: &str, _content: &[u8]) -> Result<(), Unavailable> {
        Err(Unavailable(format!(
            "the fixture {name} cannot be loaded into a test runner; use `cxtm check` with an engine file"
        )))
    }
}

/// The next line that is not empty.
fn next_line() -> io::Result<Option<Vec<u8>>> {
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        if !line.trim_ascii().is_empty() {
            return Ok(Some(line));
        }
    }
    Ok(None)
}

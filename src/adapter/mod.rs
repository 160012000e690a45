//! The engine's end of the JSON-lines and HTTP protocols, played by the reference engine.

#[cfg(feature = "server")]
mod over_http;

use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};

#[cfg(feature = "server")]
pub(crate) use over_http::{http, listen};

use base::{Limits, files};
use model::{Model, Models, Neighbours, Question, Response};
use runner::engine::Config;
use runner::engine::wire::{self, Base64, Handshake, LineReply, LineRequest, Refusal, Status};

/// The reference engine that is served.
#[derive(Clone, Copy)]
pub(crate) struct Served {
    pub models: Models,
    pub emits: &'static str,
}

/// Answers each line of `input`, until it ends.
pub(crate) fn json_lines(
    input: impl BufRead,
    mut output: impl Write,
    served: Served,
) -> Result<()> {
    let mut send = |line: Vec<u8>| output.write_all(&line).and_then(|()| output.flush());
    send(wire::to_line(&served.handshake()))?;
    for (line, number) in input.split(b'\n').zip(1..) {
        let line = line?;
        if line.trim_ascii().is_empty() {
            continue;
        }
        let request: LineRequest = wire::object(&line)
            .map_err(|cause| anyhow!("line {number} is not a request: {cause}"))?;
        send(wire::to_line(&line_reply(
            request.id,
            served.read_staged(&request),
        )))?;
    }
    Ok(())
}

impl Served {
    fn handshake(self) -> Handshake {
        let identity = Config::reference(self.models).description().identity;
        let can_answer = |model: &&'static dyn Model| {
            !model.profile().has_results || model.has_format(self.emits)
        };
        let syntaxes = self
            .models
            .iter()
            .filter(can_answer)
            .flat_map(|model| model.syntaxes());
        Handshake {
            status: None,
            protocol: Some(wire::PROTOCOL),
            name: Some(identity.name),
            version: identity.version,
            syntaxes: Some(syntaxes.map(str::to_owned).collect()),
            emits: Some(self.emits.to_owned()),
            // A document may include its neighbours, so the reference engine always needs a path.
            inline: None,
        }
    }

    fn read_staged(self, request: &LineRequest) -> Response {
        let path = Path::new(&request.path);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let folder = Arc::new(path.with_file_name("."));
        match files::read(path, Limits::default()) {
            Ok(content) => self.read(&request.syntax, &name, &content, &request.base, folder),
            Err(error) => Response::crashed(error.to_string()),
        }
    }

    fn read(
        self,
        syntax: &str,
        name: &str,
        content: &[u8],
        base: &str,
        neighbours: Arc<dyn Neighbours>,
    ) -> Response {
        let Some(model) = self.models.iter().find(|model| model.reads(syntax)) else {
            return Response::no_reader(syntax);
        };
        let question = Question {
            base: Some(base),
            neighbours,
            ..Question::new(model, syntax, name, content)
        };
        question.reference_response(self.emits)
    }
}

fn line_reply(id: u64, response: Response) -> LineReply {
    let (status, result) = classify(response);
    let mut reply = LineReply {
        id,
        status,
        output: None,
        output_base64: None,
        error: None,
        details: None,
        check: None,
    };
    match result.map(String::from_utf8) {
        Ok(Ok(text)) => reply.output = Some(text),
        Ok(Err(bytes)) => reply.output_base64 = Some(Base64(bytes.into_bytes())),
        Err(refusal) => (reply.error, reply.check) = (Some(refusal.error), refusal.check),
    }
    reply
}

fn classify(response: Response) -> (Status, Result<Vec<u8>, Refusal>) {
    match response {
        Response::Accepted(output) => (Status::Accepted, Ok(output.bytes)),
        Response::Rejected(rejection) => (
            Status::Rejected,
            Err(refusal(rejection.message, rejection.check)),
        ),
        Response::Unsupported { message } => (Status::Unsupported, Err(refusal(message, None))),
        Response::Crashed { message, .. } => (Status::Crashed, Err(refusal(message, None))),
        other => (Status::Crashed, Err(refusal(format!("{other:?}"), None))),
    }
}

fn refusal(error: String, check: Option<String>) -> Refusal {
    Refusal {
        error,
        details: None,
        check,
    }
}

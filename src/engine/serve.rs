//! The engine's end of the JSON-lines and HTTP protocols, played by the reference engine.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use tiny_http::{Header, Method, Request, Server};

use super::Config;
use super::http::CASE_PATH;
use super::wire::{self, Base64, Handshake, LineReply, LineRequest, PostedCase, Refusal, Status};
use crate::base::{Limits, files};
use crate::model::{Model, Models, Neighbours, Question, Response};

/// The longest body of a POST that is read.
const BODY_LIMIT: u64 = 256 << 20;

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
    let mut send = |mut line: Vec<u8>| {
        line.push(b'\n');
        output.write_all(&line).and_then(|()| output.flush())
    };
    send(wire::to_json(&served.handshake()))?;
    for (line, number) in input.split(b'\n').zip(1..) {
        let line = line?;
        if line.trim_ascii().is_empty() {
            continue;
        }
        let request: LineRequest = wire::object(&line)
            .map_err(|cause| anyhow!("line {number} is not a request: {cause}"))?;
        send(wire::to_json(&line_reply(
            request.id,
            served.read_staged(&request),
        )))?;
    }
    Ok(())
}

/// Listens on the loopback address for ever. `listening` is told the port.
pub(crate) fn http(port: u16, served: Served, listening: impl FnOnce(u16)) -> Result<()> {
    let server = Server::http((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}"))?;
    listening(
        server
            .server_addr()
            .to_ip()
            .map_or(port, |address| address.port()),
    );
    for mut request in server.incoming_requests() {
        std::thread::spawn(move || {
            let (status, content_type, body) = route(&mut request, served);
            let header = Header::from_bytes("content-type", content_type).expect("it is ASCII");
            let response = tiny_http::Response::from_data(body).with_status_code(status);
            // A client that has gone is no reason to stop serving.
            request.respond(response.with_header(header))
        });
    }
    Ok(())
}

impl Served {
    fn handshake(self) -> Handshake {
        let identity = Config::reference(self.models).identity;
        let can_answer =
            |model: &&'static dyn Model| !model.has_baselines() || model.has_format(self.emits);
        let syntaxes = self
            .models
            .iter()
            .filter(can_answer)
            .flat_map(Model::syntaxes);
        Handshake {
            status: None,
            protocol: Some(wire::PROTOCOL),
            name: Some(identity.name),
            version: identity.version,
            syntaxes: Some(syntaxes.map(str::to_owned).collect()),
            emits: Some(self.emits.to_owned()),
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

    /// Includes come from the request alone, so a client can read nothing from this machine.
    fn read_posted(self, request: &mut Request) -> Result<Response> {
        let mut body = Vec::new();
        request
            .as_reader()
            .take(BODY_LIMIT + 1)
            .read_to_end(&mut body)?;
        ensure!(
            body.len() as u64 <= BODY_LIMIT,
            "it is longer than {} MiB",
            BODY_LIMIT >> 20
        );
        let mut case: PostedCase = wire::object(&body).map_err(|cause| anyhow!(cause))?;
        ensure!(
            case.protocol == wire::PROTOCOL,
            "this server speaks protocol {}",
            wire::PROTOCOL
        );
        ensure!(case.base.contains(':'), "`base` is not an absolute IRI");
        case.files
            .insert(case.name.clone(), Base64(case.input.0.clone()));
        Ok(self.read(
            &case.syntax,
            &case.name,
            &case.input.0,
            &case.base,
            Arc::new(case.files),
        ))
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
            model,
            syntax,
            is_request: false,
            root: None,
            name,
            content,
            base: Some(base),
            neighbours,
            inputs: &[],
            is_verdict_only: false,
            format: None,
        };
        Response::catching_panics(|| model.answer(&question, base, self.emits))
    }
}

impl Neighbours for BTreeMap<String, Base64> {
    fn read(&self, name: &str) -> io::Result<Cow<'_, [u8]>> {
        Ok(Cow::from(&self.get(name).ok_or(io::ErrorKind::NotFound)?.0))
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

/// The status, content type and body of the answer.
fn route(request: &mut Request, served: Served) -> (u16, &'static str, Vec<u8>) {
    const JSON: &str = "application/json";
    let refuse = |status, error| (status, JSON, wire::to_json(&refusal(error, None)));
    match (request.method(), request.url()) {
        (Method::Get, "/health") => (
            200,
            JSON,
            wire::to_json(&Handshake {
                status: Some("ok".to_owned()),
                ..served.handshake()
            }),
        ),
        (Method::Post, CASE_PATH) => match served.read_posted(request).map(classify) {
            Ok((_, Ok(output))) => (200, "application/xml", output),
            Ok((Status::Rejected, Err(refusal))) => (400, JSON, wire::to_json(&refusal)),
            Ok((Status::Unsupported, Err(refusal))) => refuse(415, refusal.error),
            Ok((_, Err(refusal))) => refuse(500, refusal.error),
            // Not 400, which would say that the input is invalid.
            Err(error) => refuse(422, format!("the body is not a case: {error:#}")),
        },
        _ => refuse(404, "there are only GET /health and POST /case".to_owned()),
    }
}

fn classify(response: Response) -> (Status, Result<Vec<u8>, Refusal>) {
    match response {
        Response::Accepted(output) => (Status::Accepted, Ok(output.bytes)),
        Response::Rejected(rejection) => (
            Status::Rejected,
            Err(refusal(rejection.message, rejection.check)),
        ),
        Response::Unsupported { message } => (Status::Unsupported, Err(refusal(message, None))),
        Response::Crashed { message } => (Status::Crashed, Err(refusal(message, None))),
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

//! The engine's end of the JSON-lines and HTTP protocols, played by the reference engine.

use std::io::{BufRead, Read, Write};
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use canon::Locator;
use tiny_http::{Header, Method, Request, Server};

use super::http::CASE_PATH;
use super::reference::{self, Reference};
use super::wire::{self, Base64, Handshake, LineReply, LineRequest, PostedCase, Refusal, Status};
use super::{Alone, Emits, Engine, Output, Question, Response, Task};
use crate::syntax::{Reader, file_locator};

/// The longest body of a POST that is read.
const BODY_LIMIT: u64 = 256 << 20;

/// Answers each line of `input`, until it ends.
pub(crate) fn json_lines(input: impl BufRead, mut output: impl Write, emits: Emits) -> Result<()> {
    let mut send = |mut line: Vec<u8>| {
        line.push(b'\n');
        output.write_all(&line).and_then(|()| output.flush())
    };
    send(wire::to_json(&handshake(emits)))?;
    for (line, number) in input.split(b'\n').zip(1..) {
        let line = line?;
        if line.trim_ascii().is_empty() {
            continue;
        }
        let request: LineRequest = wire::object(&line)
            .map_err(|cause| anyhow!("line {number} is not a request: {cause}"))?;
        send(wire::to_json(&line_reply(
            request.id,
            read_staged(&request, emits),
        )))?;
    }
    Ok(())
}

/// Listens on the loopback address for ever. `listening` is told the port.
pub(crate) fn http(port: u16, emits: Emits, listening: impl FnOnce(u16)) -> Result<()> {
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
            let (status, content_type, body) = route(&mut request, emits);
            let header = Header::from_bytes("content-type", content_type).expect("it is ASCII");
            let response = tiny_http::Response::from_data(body).with_status_code(status);
            // A client that has gone is no reason to stop serving.
            request.respond(response.with_header(header))
        });
    }
    Ok(())
}

fn handshake(emits: Emits) -> Handshake {
    let description = Reference::new().description().clone();
    let mut syntaxes = description.syntaxes;
    if let Some(syntaxes) = &mut syntaxes
        && emits != Emits::Cxtm
    {
        // A dump holds a topic map, never a value.
        syntaxes.retain(|syntax| reference::task_of(syntax) != Some(Task::Value));
    }
    Handshake {
        status: None,
        protocol: Some(wire::PROTOCOL),
        name: Some(description.identity.name),
        version: description.identity.version,
        syntaxes,
        emits: Some(emits),
    }
}

fn read_staged(request: &LineRequest, emits: Emits) -> Response {
    let path = Path::new(&request.path);
    let reader = Reader::new().within(path.parent().unwrap_or(path));
    match reader.bytes(path) {
        Ok(content) => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            read(
                reader,
                &request.syntax,
                &name,
                &content,
                &request.base,
                emits,
            )
        }
        Err(error) => Response::crashed(error.to_string()),
    }
}

/// Includes come from the request alone, so a client can read nothing from this machine.
fn read_posted(request: &mut Request, emits: Emits) -> Result<Response> {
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
    let case: PostedCase = wire::object(&body).map_err(|cause| anyhow!(cause))?;
    ensure!(
        case.protocol == wire::PROTOCOL,
        "this server speaks protocol {}",
        wire::PROTOCOL
    );

    let base = Locator::for_document(&case.base).context("`base`")?;
    let folder = base.resolve_decoded(".").into_text().into_owned();
    let mut files = case.files;
    files.insert(case.name.clone(), Base64(case.input.0.clone()));
    let reader = Reader::new().with_files(move |path| {
        let locator = file_locator(path)?;
        let name = locator
            .as_str()
            .strip_prefix(&folder)
            .ok_or_else(super::staging::outside)?;
        Ok(files
            .get(name)
            .ok_or(std::io::ErrorKind::NotFound)?
            .0
            .clone()
            .into())
    });
    Ok(read(
        reader,
        &case.syntax,
        &case.name,
        &case.input.0,
        &case.base,
        emits,
    ))
}

fn read(
    reader: Reader,
    syntax: &str,
    name: &str,
    content: &[u8],
    base: &str,
    emits: Emits,
) -> Response {
    let Some(task) = reference::task_of(syntax) else {
        return Response::Unsupported {
            message: reference::no_reader(syntax),
        };
    };
    let question = Question {
        syntax,
        task,
        name,
        content,
        neighbours: Arc::new(Alone),
    };
    reference::answer(reader, &question, base, emits)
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
fn route(request: &mut Request, emits: Emits) -> (u16, &'static str, Vec<u8>) {
    const JSON: &str = "application/json";
    let refuse = |status, error| (status, JSON, wire::to_json(&refusal(error, None)));
    match (request.method(), request.url()) {
        (Method::Get, "/health") => (
            200,
            JSON,
            wire::to_json(&Handshake {
                status: Some("ok".to_owned()),
                ..handshake(emits)
            }),
        ),
        (Method::Post, CASE_PATH) => match read_posted(request, emits).map(classify) {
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
        Response::Accepted(Output::Canonical(bytes)) => (Status::Accepted, Ok(bytes)),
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

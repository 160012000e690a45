//! The HTTP transport: a POST per case, or for request cases the case's own request.

mod client;
pub(super) mod endpoint;
mod proxy;
mod server;
#[cfg(feature = "tls")]
mod tls;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Duration;

use http::{Request, StatusCode};
use serde_json::{Map, Value};

use self::client::{Failure, Reply};
use self::server::Server;
use super::context::Context;
use super::deadline::Stopped;
use super::external::{Connection, Restarts};
use super::wire::{self, Base64, PostedCase, PostedInput, Refusal};
use super::{Description, Unavailable, process};
use base::lock;
use model::value::HttpAnswers;
use model::{
    Answer, Companions, Exchange, Given, Output, Question, RefusedStep, Response, Root,
    request_file,
};

/// The response header by which a server says that it read the input under another base.
const BASE_HEADER: &str = "cxtm-base";

struct Http {
    context: Arc<Context>,
    restarts: Restarts,
    emits: &'static str,
    /// Shared by questions; held alone to restart the server or to ask again.
    server: RwLock<Server>,
    /// The server that we started has died or hangs.
    needs_restart: AtomicBool,
    traffic: Mutex<Traffic>,
    /// A server that is started again may have lost its data.
    last_fixture: Mutex<Option<(String, Vec<u8>)>>,
}

/// Tells whether a request had the server to itself.
#[derive(Default)]
struct Traffic {
    begun: u64,
    open: u64,
}

pub(super) fn connect(
    context: Arc<Context>,
    description: &mut Description,
) -> Result<Box<dyn Connection>, Unavailable> {
    let (server, handshake) = Server::start(&context)?;
    handshake.complete(description, &context.config)?;
    Ok(Box::new(Http {
        context,
        restarts: Restarts::after(handshake),
        emits: description.emits,
        server: RwLock::new(server),
        needs_restart: AtomicBool::new(false),
        traffic: Mutex::default(),
        last_fixture: Mutex::default(),
    }))
}

impl Connection for Http {
    fn ask(&self, question: &Question<'_>) -> Result<Answer, Unavailable> {
        let base = question.base_in_memory();
        let root = question
            .request_root
            .unwrap_or(Path::new(""))
            .to_string_lossy();
        let root = Root::new(self.context.config.root.as_deref().unwrap_or(&root));
        let is_request = question.request_root.is_some();
        let requests = match is_request {
            // The file is known to hold requests, so only the root's name can be at fault.
            true => request_file::parse(question.content, &root).map_err(|cause| {
                Unavailable(format!("{{{{root}}}} cannot be filled in: {cause}"))
            })?,
            false => vec![post(question, &base)?],
        };
        let Delivery {
            mut result,
            mut stderr,
            refused_step,
        } = self.deliver(&requests)?;
        // A log may be about a neighbouring case, so the root is hidden in that of any request.
        if is_request && !stderr.is_empty() {
            stderr = String::from_utf8_lossy(&root.hide_in(stderr.as_bytes())).into_owned();
        }
        if let Ok(reply) = &mut result
            && is_request
            && Root::is_used_in(question.content)
        {
            reply.body = root.hide_in(&reply.body);
        }
        let mut exchange = None;
        let response = match result {
            Ok(reply) if reply.status >= 500 => Response::crashed(answered(&reply)),
            Ok(reply) if is_request => {
                exchange = Some(Exchange {
                    status: reply.status,
                    members: members_of_refusal(&reply),
                    refused_step,
                });
                interpret_request(reply, question, &self.context.config.check_pointer)
            }
            Ok(reply) => self.interpret_case(reply, question, &base),
            Err(Failure::Unreachable(cause)) => {
                let cause = format!("the server can no longer be reached: {cause}");
                return Err(Unavailable::with_log(cause, &stderr));
            }
            Err(Failure::Broken(cause)) => Response::crashed(format!("no answer came: {cause}")),
            Err(Failure::TooLong) => self.context.too_long(),
            Err(Failure::Stopped(stopped)) => stopped.into(),
        };
        Ok(Answer {
            response,
            stderr,
            exchange,
        })
    }

    fn load_fixture(
        &self,
        context: &Context,
        name: &str,
        content: &[u8],
    ) -> Result<(), Unavailable> {
        let mut server = self.server.write().unwrap_or_else(PoisonError::into_inner);
        *lock(&self.last_fixture) = None;
        self.restart_if_needed(&mut server)?;
        context.load(name, content, &server.values())?;
        *lock(&self.last_fixture) = Some((name.to_owned(), content.to_vec()));
        Ok(())
    }
}

/// What came of sending a case.
struct Delivery {
    result: Result<Reply, Failure>,
    /// What the server logged meanwhile.
    stderr: String,
    refused_step: Option<RefusedStep>,
}

impl Http {
    /// Sends a case. If it fails beside others, any of them may have brought the server down,
    /// so it is sent once more, alone.
    fn deliver(&self, requests: &[Request<Vec<u8>>]) -> Result<Delivery, Unavailable> {
        let server = self.server.read().unwrap_or_else(PoisonError::into_inner);
        if !self.needs_restart.load(Ordering::SeqCst) {
            let (delivery, was_alone) = self.counted(|| self.send(&server, requests));
            let is_in_doubt = match &delivery.result {
                Err(Failure::Unreachable(_)) => true,
                Err(Failure::Broken(_) | Failure::Stopped(Stopped::TimedOut(_))) => !was_alone,
                _ => false,
            };
            if !is_in_doubt || server.process().is_none() {
                return Ok(delivery);
            }
        }
        drop(server);
        let mut server = self.server.write().unwrap_or_else(PoisonError::into_inner);
        self.restart_if_needed(&mut server)?;
        Ok(self.send(&server, requests))
    }

    /// Sends the requests in order, and gives the last answer or the first crash.
    fn send(&self, server: &Server, requests: &[Request<Vec<u8>>]) -> Delivery {
        let deadline = self.context.case_deadline();
        let mut result = server.client.send(&requests[0], deadline);
        let mut refused_step = None;
        for (number, request) in requests.iter().enumerate().skip(1) {
            match result.as_ref().map(|reply| reply.status) {
                Ok(200..300) => {}
                Ok(status @ ..500) => {
                    refused_step = refused_step.or(Some(RefusedStep { number, status }))
                }
                _ => break,
            }
            result = server
                .client
                .send(request, deadline)
                .map_err(|failure| match failure {
                    // The server has seen this case, so the case is to blame.
                    Failure::Unreachable(cause) => Failure::Broken(cause),
                    other => other,
                });
        }
        Delivery {
            stderr: self.log_after(server, &mut result),
            result,
            refused_step,
        }
    }

    /// What a server that we started has logged. If it is gone, `result` is made to say so.
    fn log_after(&self, server: &Server, result: &mut Result<Reply, Failure>) -> String {
        let Some(mut process) = server.process() else {
            return String::new();
        };
        if let Err(Failure::Broken(cause)) = result
            && let Some(status) = process.exited_within(Duration::from_millis(200))
        {
            *cause = format!("the server {}", process::describe(status));
        }
        match result {
            Ok(_) | Err(Failure::TooLong) => process.log.take_text(),
            Err(_) => {
                self.needs_restart.store(true, Ordering::SeqCst);
                process.kill_and_take_log()
            }
        }
    }

    fn counted<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let (number, others) = {
            let mut traffic = lock(&self.traffic);
            traffic.begun += 1;
            traffic.open += 1;
            (traffic.begun, traffic.open - 1)
        };
        let result = work();
        let mut traffic = lock(&self.traffic);
        traffic.open -= 1;
        (result, others == 0 && traffic.begun == number)
    }

    fn restart_if_needed(&self, server: &mut Server) -> Result<(), Unavailable> {
        if !self.needs_restart.load(Ordering::SeqCst) {
            return Ok(());
        }
        let fresh = self.restarts.attempt(|| Server::start(&self.context))?;
        if let Some((name, content)) = &*lock(&self.last_fixture) {
            self.context.load(name, content, &fresh.values())?;
        }
        *server = fresh;
        self.needs_restart.store(false, Ordering::SeqCst);
        Ok(())
    }

    fn interpret_case(&self, reply: Reply, question: &Question<'_>, base: &str) -> Response {
        if reply.status == 200 {
            let own_base = reply
                .headers
                .get(BASE_HEADER)
                .and_then(|value| value.to_str().ok());
            return question.accepted(reply.body, self.emits, own_base.unwrap_or(base));
        }
        // Frameworks and proxies send a bare 400 of their own accord, and that earns nothing.
        let refusal = Refusal::parse(&reply.body);
        let refusal = refusal.filter(|it| !only_names_status(&it.error, reply.status));
        match (reply.status, refusal) {
            (400, Some(refusal)) => Response::Rejected(refusal.into()),
            (415, Some(refusal)) => Response::Unsupported {
                message: refusal.message(),
            },
            (status, _) => {
                let rule = match status {
                    300..400 => "redirects are not followed",
                    400 | 415 => {
                        "its body must be a JSON object with a string `error` that says more than the status"
                    }
                    _ => "POST /case is answered with 200, 400 or 415",
                };
                Response::nonsense(format!("{}; {rule}", answered(&reply)))
            }
        }
    }
}

/// Whether an error is the status's name or number in any spelling, such as `BadRequestError`.
fn only_names_status(error: &str, status: u16) -> bool {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    let name = StatusCode::from_u16(status).ok();
    let name = letters(
        name.and_then(|it| it.canonical_reason())
            .unwrap_or_default(),
    );
    let error = letters(error);
    let rest = error.replace(&name, "").replace(&status.to_string(), "");
    let fillers = [
        "http",
        "status",
        "code",
        "client",
        "error",
        "err",
        "exception",
    ];
    rest != error
        && fillers
            .iter()
            .fold(rest, |rest, it| rest.replace(it, ""))
            .is_empty()
}

fn post(question: &Question<'_>, base: &str) -> Result<Request<Vec<u8>>, Unavailable> {
    let companions = Companions::of(question);
    let files = companions
        .iter()
        .map(|(name, bytes)| (name.to_owned(), Base64(bytes.to_vec())));
    let case = PostedCase {
        protocol: wire::PROTOCOL,
        syntax: question.syntax.to_owned(),
        name: question.name.to_owned(),
        base: base.to_owned(),
        input: Base64(question.content.to_vec()),
        files: files.collect(),
        inputs: posted_inputs(question, base)
            .map_err(|error| Unavailable(format!("cannot read an input: {error}")))?,
    };
    let request = Request::post(wire::CASE_PATH).header("content-type", "application/json");
    Ok(request
        .body(wire::to_json(&case))
        .expect("the request is well-formed"))
}

/// A server shares no disk with the kit, so it gets every file of a folder with every case.
fn posted_inputs(
    question: &Question<'_>,
    base: &str,
) -> std::io::Result<BTreeMap<String, Vec<PostedInput>>> {
    let beside = &base[..base.rfind('/').map_or(0, |at| at + 1)];
    let mut inputs = BTreeMap::<_, Vec<_>>::new();
    for input in question.inputs {
        let files = inputs.entry(input.name.clone()).or_default();
        let mut add = |name: &str, base: String, content: &[u8]| {
            files.push(PostedInput {
                name: name.to_owned(),
                base,
                content: Base64(content.to_vec()),
            });
        };
        let base_or = |name: &str| input.base.clone().unwrap_or(format!("{beside}{name}"));
        match &input.content {
            Given::File(name, content) => add(name, base_or(name), content),
            Given::Folder(folder) => {
                for name in folder.names() {
                    add(
                        name,
                        base_or(&format!("{}/", input.name)) + name,
                        &folder.read(name)?,
                    );
                }
            }
        }
    }
    Ok(inputs)
}

fn interpret_request(reply: Reply, question: &Question<'_>, check_pointer: &str) -> Response {
    if reply.status < 400 {
        return Response::Accepted(match question.ignores_output {
            true => Output::canonical(Vec::new()),
            false => HttpAnswers::output(reply.status, &reply.body),
        });
    }
    let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    let check = match body.pointer(check_pointer) {
        Some(Value::String(name)) => Some(name.clone()),
        Some(Value::Number(code)) => Some(code.to_string()),
        _ => None,
    };
    let refusal = Refusal {
        error: answered(&reply),
        details: None,
        check,
    };
    Response::Rejected(refusal.into())
}

fn members_of_refusal(reply: &Reply) -> Vec<String> {
    if reply.status < 400 {
        return Vec::new();
    }
    let mut members: Map<String, Value> = serde_json::from_slice(&reply.body).unwrap_or_default();
    members.retain(|_, value| !value.is_null() && value.as_str().map(str::trim) != Some(""));
    members.into_iter().map(|(name, _)| name).collect()
}

fn answered(reply: &Reply) -> String {
    format!(
        "the server answered {} {}",
        reply.status,
        wire::excerpt(&reply.body)
    )
}

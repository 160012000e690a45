//! The JSON-lines transport: a long-lived process that answers a line with a line.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::context::Context;
use super::deadline::{Deadline, Stopped};
use super::external::{Connection, Restarts};
use super::process::{self, Process};
use super::wire::{self, Handshake, LineReply, LineRequest, Refusal, Status};
use super::{Description, Unavailable};
use crate::model::{Answer, Question, Response};

/// How long a process may take to exit once its input is closed or its output has ended.
const EXIT_GRACE: Duration = Duration::from_secs(2);

const LOG_ELSEWHERE: &str = "standard output is for the protocol, so log to standard error";

/// The idle processes. One is started whenever a question finds none.
struct Pool {
    context: Arc<Context>,
    restarts: Restarts,
    emits: &'static str,
    idle: Mutex<Vec<Worker>>,
}

struct Worker {
    process: Process,
    requests: Sender<Vec<u8>>,
    lines: Receiver<Vec<u8>>,
    limit: usize,
    last_id: u64,
}

/// Why no line came.
enum NoLine {
    /// How the process ended.
    Ended(String),
    TooLong,
    Stopped(Stopped),
}

pub(super) fn connect(
    context: Arc<Context>,
    description: &mut Description,
) -> Result<Box<dyn Connection>, Unavailable> {
    let (worker, handshake) = Worker::start(&context)?;
    handshake.complete(description, &context.config)?;
    let idle = Mutex::new(vec![worker]);
    Ok(Box::new(Pool {
        context,
        restarts: Restarts::after(handshake),
        emits: description.emits,
        idle,
    }))
}

impl Connection for Pool {
    fn ask(&self, question: &Question<'_>) -> Result<Answer, Unavailable> {
        let context = &self.context;
        let stage = context.stage(question)?;
        let mut worker = self.worker()?;
        worker.last_id += 1;
        let request = LineRequest {
            id: worker.last_id,
            syntax: question.syntax.to_owned(),
            path: stage.path().to_owned(),
            base: stage.base().to_owned(),
        };
        let (response, stderr) = match worker.exchange(&request, context) {
            // A process that has crashed may be damaged, or about to exit under the next case.
            Ok(reply) if matches!(reply.status, Status::Crashed) => (
                self.interpret(reply, question, stage.base()),
                worker.process.kill_and_take_log(),
            ),
            Ok(reply) => {
                let stderr = worker.process.log.take_text();
                self.idle().push(worker);
                (self.interpret(reply, question, stage.base()), stderr)
            }
            // Nothing more that this process says could be matched to its case.
            Err(response) => (response, worker.process.kill_and_take_log()),
        };
        Ok(Answer {
            response: stage.hide_in_response(response),
            stderr: stage.hide_in(&stderr),
            refused_step: None,
        })
    }
}

impl Pool {
    fn worker(&self) -> Result<Worker, Unavailable> {
        let idle = self.idle().pop();
        if let Some(mut worker) = idle
            && worker.process.exited().is_none()
        {
            return Ok(worker);
        }
        self.restarts.attempt(|| Worker::start(&self.context))
    }

    fn interpret(&self, reply: LineReply, question: &Question<'_>, base: &str) -> Response {
        let LineReply {
            status,
            output,
            output_base64,
            error,
            details,
            check,
            ..
        } = reply;
        let error = error.unwrap_or_else(|| "the engine gave no message".to_owned());
        let refusal = Refusal {
            error,
            details,
            check,
        };
        match status {
            Status::Accepted => {
                let bytes = match (output, output_base64) {
                    (Some(text), None) => text.into_bytes(),
                    (None, Some(bytes)) => bytes.0,
                    (None, None) if !question.model.has_baselines() => Vec::new(),
                    _ => {
                        let rule = "an acceptance needs one of `output` and `outputBase64`";
                        return Response::nonsense(rule);
                    }
                };
                question.accepted(bytes, self.emits, base)
            }
            Status::Rejected => Response::Rejected(refusal.into()),
            Status::Unsupported => Response::Unsupported {
                message: refusal.message(),
            },
            Status::Crashed => Response::crashed(refusal.message()),
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // Closing the input lets a process finish its work, such as writing a coverage report.
        let processes: Vec<_> = self.idle().drain(..).map(|worker| worker.process).collect();
        for mut process in processes {
            process.exited_within(EXIT_GRACE);
        }
    }
}

impl Worker {
    fn start(context: &Context) -> Result<(Self, Handshake), Unavailable> {
        let mut worker = Self::spawn(context)?;
        let problem = match worker.next_line(context.start_deadline()) {
            Ok(line) => match parse_handshake(&line) {
                Ok(handshake) => return Ok((worker, handshake)),
                Err(cause) => format!(
                    "its first line, {}, is no handshake: {cause}; {LOG_ELSEWHERE}",
                    wire::excerpt(&line)
                ),
            },
            Err(NoLine::Ended(how)) => format!("it {how} before its handshake"),
            Err(NoLine::TooLong) => "its first line has no end".to_owned(),
            Err(NoLine::Stopped(stopped)) => format!(
                "its handshake {} (the engine speaks first, and must flush each line)",
                stopped.describe()
            ),
        };
        let cause = format!("the adapter cannot start: {problem}");
        Err(Unavailable::with_log(
            cause,
            &worker.process.kill_and_take_log(),
        ))
    }

    fn spawn(context: &Context) -> Result<Self, Unavailable> {
        let mut process = Process::spawn(context.engine_command(&[]))?;
        let limit = context.config.max_output;

        let (requests, queued) = mpsc::channel::<Vec<u8>>();
        let mut stdin = process.take_stdin();
        thread::spawn(move || queued.iter().try_for_each(|line| stdin.write_all(&line)));

        let (sender, lines) = mpsc::sync_channel(1);
        let mut stdout = BufReader::new(process.take_stdout());
        thread::spawn(move || {
            loop {
                let mut line = Vec::new();
                let mut bounded = stdout.by_ref().take((limit as u64).saturating_add(1));
                if !matches!(bounded.read_until(b'\n', &mut line), Ok(1..)) {
                    return;
                }
                if !line.trim_ascii().is_empty() && sender.send(line).is_err() {
                    return;
                }
            }
        });
        Ok(Self {
            process,
            requests,
            lines,
            limit,
            last_id: 0,
        })
    }

    fn exchange(
        &mut self,
        request: &LineRequest,
        context: &Context,
    ) -> Result<LineReply, Response> {
        let mut line = wire::to_json(request);
        line.push(b'\n');
        // If the process has closed its input, waiting for the answer tells why.
        let _ = self.requests.send(line);
        let line = self
            .next_line(context.case_deadline())
            .map_err(|no_line| match no_line {
                NoLine::Ended(how) => {
                    Response::crashed(format!("the engine {how} without an answer"))
                }
                NoLine::TooLong => context.too_long(),
                NoLine::Stopped(stopped) => stopped.into(),
            })?;
        let reply: LineReply = wire::object(&line).map_err(|cause| {
            let line = wire::excerpt(&line);
            Response::nonsense(format!(
                "the line {line} is no answer: {cause}; {LOG_ELSEWHERE}"
            ))
        })?;
        if reply.id != request.id {
            let (got, asked) = (reply.id, request.id);
            return Err(Response::nonsense(format!(
                "the answer has the id {got}, not {asked}"
            )));
        }
        Ok(reply)
    }

    fn next_line(&mut self, deadline: Deadline<'_>) -> Result<Vec<u8>, NoLine> {
        match deadline.receive(&self.lines, || self.process.exited().is_some()) {
            Ok(Some(line)) if line.len() > self.limit => Err(NoLine::TooLong),
            Ok(Some(line)) => Ok(line),
            Ok(None) => Err(NoLine::Ended(
                match self.process.exited_within(EXIT_GRACE) {
                    Some(status) => process::describe(status),
                    None => "closed its standard output".to_owned(),
                },
            )),
            Err(stopped) => Err(NoLine::Stopped(stopped)),
        }
    }
}

fn parse_handshake(line: &[u8]) -> Result<Handshake, String> {
    let handshake: Handshake = wire::object(line)?;
    match handshake.protocol {
        Some(_) => Ok(handshake),
        None => Err(format!("it lacks \"protocol\": {}", wire::PROTOCOL)),
    }
}

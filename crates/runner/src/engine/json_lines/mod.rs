//! The JSON-lines transport: a long-lived process that answers a line with a line.

mod caller;
mod worker;

use std::sync::{Arc, Mutex, MutexGuard};

pub use self::caller::Caller;
use self::worker::{EXIT_GRACE, NoAnswer, Worker};
use super::context::Context;
use super::external::{Connection, Restarts};
use super::wire::{LineReply, Refusal, Status};
use super::{Description, Stage, Unavailable};
use base::lock;
use model::{Answer, Question, Response};

/// The idle processes. One is started whenever a question finds none.
struct Pool {
    context: Arc<Context>,
    restarts: Restarts,
    emits: &'static str,
    idle: Mutex<Vec<Worker>>,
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
        let inputs = index_of(question, &stage)?;
        let idle = self.idle().pop();
        let mut worker = idle.map_or_else(|| self.start(), Ok)?;
        let mut note = String::new();
        let result = loop {
            match worker.exchange(question.syntax, &stage, inputs.as_deref(), context) {
                Ok(reply) => break Ok(reply),
                Err(NoAnswer::Own(response)) => break Err(response),
                // A fresh process has no earlier case, so this happens once at most.
                Err(NoAnswer::Inherited(what)) => {
                    note = format!("[asked again of a fresh process, since {what}]\n");
                    drop(worker);
                    worker = self.start()?;
                }
            }
        };
        let (response, stderr) = match result {
            // A process that has crashed may be damaged, or about to exit under the next case.
            Ok(reply) if matches!(reply.status, Status::Crashed) => (
                interpret(reply, question, self.emits, stage.base()),
                worker.process.kill_and_take_log(),
            ),
            Ok(reply) => {
                let stderr = worker.process.log.take_text();
                self.idle().push(worker);
                (interpret(reply, question, self.emits, stage.base()), stderr)
            }
            // Nothing more that this process says could be matched to its case.
            Err(response) => (response, worker.process.kill_and_take_log()),
        };
        Ok(Answer {
            response: stage.hide_in_response(response),
            stderr: stage.hide_in(&(note + &stderr)),
            exchange: None,
        })
    }
}

impl Pool {
    fn start(&self) -> Result<Worker, Unavailable> {
        self.restarts.attempt(|| Worker::start(&self.context))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        lock(&self.idle)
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

fn interpret(
    reply: LineReply,
    question: &Question<'_>,
    emits: &'static str,
    base: &str,
) -> Response {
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
                (None, None) if question.ignores_output => Vec::new(),
                _ => {
                    let rule = "an acceptance needs one of `output` and `outputBase64`";
                    return Response::nonsense(rule);
                }
            };
            question.accepted(bytes, emits, base)
        }
        Status::Rejected => Response::Rejected(refusal.into()),
        Status::Unsupported => Response::Unsupported {
            message: refusal.message(),
        },
        Status::Crashed => Response::crashed(refusal.message()),
    }
}

/// The path of the list of named inputs, if the question has any.
fn index_of(question: &Question<'_>, stage: &Stage) -> Result<Option<String>, Unavailable> {
    let has_names = !question.inputs.is_empty();
    has_names.then(|| stage.write_index()).transpose()
}

fn wrong_id(reply: &LineReply, id: u64) -> Response {
    Response::nonsense(format!("the answer has the id {}, not {id}", reply.id))
}

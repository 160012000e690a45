//! The JSON-lines transport: a long-lived process that answers a line with a line.

mod caller;
mod conversation;
mod worker;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

pub use self::caller::Caller;
use self::conversation::Conversation;
use self::worker::{EXIT_GRACE, Worker};
use super::context::Context;
use super::external::{Connection, Restarts};
use super::wire::{LineReply, Refusal, Status};
use super::{Description, Pipeline, Unavailable};
use base::lock;
use model::{Answer, Question, Response};

/// The idle processes. One is started whenever a question finds none.
struct Pool {
    context: Arc<Context>,
    restarts: Restarts,
    emits: &'static str,
    /// Whether requests hold their inputs.
    is_inline: bool,
    next_id: AtomicU64,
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
        is_inline: handshake.inline == Some(true),
        next_id: AtomicU64::new(1),
        restarts: Restarts::after(handshake),
        emits: description.emits,
        idle,
    }))
}

impl Connection for Pool {
    fn ask(&self, question: &Question<'_>) -> Result<Answer, Unavailable> {
        let mut conversation = Conversation::new(self);
        conversation.announce(question);
        Ok(conversation.ask(question).0)
    }

    fn pipeline(&self) -> Option<Box<dyn Pipeline + '_>> {
        Some(Box::new(Conversation::new(self)))
    }
}

impl Pool {
    fn next_id(&self) -> u64 {
        self.next_id.fetch_add(1, Ordering::Relaxed)
    }

    fn take_or_start(&self) -> Result<Worker, Unavailable> {
        let idle = self.idle().pop();
        idle.map_or_else(|| self.start(), Ok)
    }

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
        Status::NeedsPath => Response::nonsense("`needsPath` answers a request that has a `path`"),
    }
}

fn wrong_id(reply: &LineReply, id: u64) -> Response {
    Response::nonsense(format!("the answer has the id {}, not {id}", reply.id))
}

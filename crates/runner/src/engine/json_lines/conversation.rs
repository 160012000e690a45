//! The questions that one thread puts to a process. Several may be open: sent, but not yet answered.
//!
//! A process answers in order. So whatever goes wrong belongs to the oldest open question, and the
//! others are sent again to the process that takes its place.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::worker::{MOST_OPEN, NoAnswer, Request, Worker};
use super::{Pool, interpret};
use crate::engine::wire::{self, InlineRequest, LineReply, LineRequest, Status};
use crate::engine::{Pipeline, Stage, Unavailable};
use model::{Answer, Question, Response};

/// Sending ahead gains nothing on a slower case, and would keep cases from the other processes.
const QUICK: Duration = Duration::from_millis(10);
/// No more is sent ahead once the open questions have this many bytes.
const MOST_BYTES: usize = 1 << 20;

pub(super) struct Conversation<'a> {
    pool: &'a Pool,
    /// `None` until a process is needed, and after one has failed.
    worker: Option<Worker>,
    /// The questions that have been announced and not yet asked, from the oldest.
    open: VecDeque<Open>,
    open_bytes: usize,
    /// How many of the open questions the process has been sent.
    sent: usize,
    /// How many questions may be open. It grows with each quick answer.
    room: usize,
}

/// A question that has no answer yet.
struct Open {
    request: Request,
    /// About how many bytes its inputs have.
    size: usize,
    sent_at: Instant,
    /// Its files, once they are needed.
    stage: Option<Stage>,
}

/// Why a question has no reply.
enum Mishap {
    Engine(NoAnswer),
    Kit(Unavailable),
}

impl<'a> Conversation<'a> {
    pub(super) fn new(pool: &'a Pool) -> Self {
        Self {
            pool,
            worker: None,
            open: VecDeque::new(),
            open_bytes: 0,
            sent: 0,
            room: 1,
        }
    }

    /// The answer to the oldest question, which is left open.
    fn answer(&mut self, question: &Question<'_>) -> Result<(Answer, Duration), Unavailable> {
        let (pool, id) = (self.pool, self.open[0].request.id);
        if !pool.is_inline {
            self.open[0].request.line = self.open[0].stage(question, pool)?;
        }
        let mut worker = self
            .worker
            .take()
            .map_or_else(|| pool.take_or_start(), Ok)?;
        let mut note = String::new();
        let (result, duration) = loop {
            self.send_to(&worker);
            match self.open[0].wait(&mut worker, question, pool) {
                (Ok(reply), duration) => break (Ok(reply), duration),
                (Err(Mishap::Engine(NoAnswer::Own(response))), duration) => {
                    break (Err(response), duration);
                }
                // A fresh process has answered no earlier case, so a question is repeated once at most.
                (Err(Mishap::Engine(NoAnswer::Inherited(what))), _) => {
                    note = format!("[asked again of a fresh process, since {what}]\n");
                    drop(worker);
                    self.sent = 0;
                    worker = pool.start()?;
                }
                (Err(Mishap::Kit(cause)), _) => return Err(cause),
            }
        };
        let stage = self.open[0].stage.as_ref();
        let log = match &result {
            Ok(reply) if !matches!(reply.status, Status::Crashed | Status::NeedsPath) => {
                let log = worker.take_log(id);
                // A process that asks for files waits for the kit, so sending ahead gains nothing.
                let is_quick = duration < QUICK && stage.is_none() && worker.marks_its_log;
                self.room = if is_quick {
                    MOST_OPEN.min(self.room + 1)
                } else {
                    1
                };
                self.worker = Some(worker);
                log
            }
            // A process that has crashed may be damaged, or about to exit under the next case.
            // After any other failure, nothing more that it says could be matched to its case.
            _ => worker.kill_and_take_log(id),
        };
        let response = result.map_or_else(
            |response| response,
            |reply| {
                let base = stage.map_or_else(|| question.base_in_memory(), |it| it.base().into());
                interpret(reply, question, pool.emits, &base)
            },
        );
        let mut answer = Answer::from(response);
        answer.stderr = note + &log;
        if let Some(stage) = stage {
            answer.response = stage.hide_in_response(answer.response);
            answer.stderr = stage.hide_in(&answer.stderr);
        }
        Ok((answer, duration))
    }

    /// Sends the requests that are not sent yet, in one write. They wait while the process still has
    /// more than half of the open ones.
    fn send_to(&mut self, worker: &Worker) {
        if self.sent > self.open.len() / 2 {
            return;
        }
        let (mut lines, now) = (Vec::new(), Instant::now());
        for open in self.open.range_mut(self.sent..) {
            lines.extend(&open.request.line);
            open.sent_at = now;
        }
        self.sent = self.open.len();
        worker.send(lines);
    }
}

impl Pipeline for Conversation<'_> {
    fn has_room(&self) -> bool {
        self.open.len() < self.room && self.open_bytes < MOST_BYTES
    }

    fn announce(&mut self, question: &Question<'_>) {
        let id = self.pool.next_id();
        // A request with a path is made when the question is asked, since staging can fail.
        let line = match self.pool.is_inline {
            true => wire::to_line(&InlineRequest::new(id, question)),
            false => Vec::new(),
        };
        let size = line.len().max(question.content.len());
        self.open_bytes += size;
        self.open.push_back(Open {
            request: Request { id, line },
            size,
            sent_at: Instant::now(),
            stage: None,
        });
    }

    fn ask(&mut self, question: &Question<'_>) -> (Answer, Duration) {
        let cancel = &self.pool.context.cancel;
        let instead = |response: Response| (response.into(), Duration::ZERO);
        let answered = if cancel.is_requested() {
            // A process that is at work is killed, and an idle one may end by itself.
            self.worker.take_if(|_| self.sent > 0);
            instead(Response::Interrupted)
        } else {
            match self.answer(question) {
                Ok(answered) => answered,
                Err(_) if cancel.is_requested() => instead(Response::Interrupted),
                Err(Unavailable(cause)) => instead(Response::Unavailable { cause }),
            }
        };
        self.open_bytes -= self.open.pop_front().map_or(0, |it| it.size);
        match self.worker {
            Some(_) => self.sent = self.sent.saturating_sub(1),
            None => (self.sent, self.room) = (0, 1),
        }
        answered
    }
}

impl Drop for Conversation<'_> {
    fn drop(&mut self) {
        if self.sent == 0 {
            self.pool.idle().extend(self.worker.take());
        }
    }
}

impl Open {
    /// Writes the files unless that is done, and gives the request that names them.
    fn stage(&mut self, question: &Question<'_>, pool: &Pool) -> Result<Vec<u8>, Unavailable> {
        let stage = match self.stage.take() {
            Some(stage) => stage,
            None => pool.context.stage(question)?,
        };
        let request = LineRequest::new(self.request.id, question, self.stage.insert(stage))?;
        Ok(wire::to_line(&request))
    }

    /// Waits for the reply, and gives the time that the process spent on this question alone.
    fn wait(
        &mut self,
        worker: &mut Worker,
        question: &Question<'_>,
        pool: &Pool,
    ) -> (Result<LineReply, Mishap>, Duration) {
        let (context, limit) = (&pool.context, pool.context.config.timeout);
        let mut start = self.sent_at.max(worker.heard_at);
        loop {
            let deadline = context.case_deadline().counted_from(start);
            let reply = match worker.receive(&self.request, deadline, context) {
                Ok(reply) => reply,
                Err(no_answer) => return (Err(Mishap::Engine(no_answer)), start.elapsed()),
            };
            let duration = worker.heard_at.saturating_duration_since(start);
            // The time may have run out while an earlier answer was being judged.
            if duration > limit {
                let timed_out = NoAnswer::Own(Response::TimedOut { after: limit });
                return (Err(Mishap::Engine(timed_out)), duration);
            }
            if !(pool.is_inline && matches!(reply.status, Status::NeedsPath)) {
                return (Ok(reply), duration);
            }
            match self.stage(question, pool) {
                Ok(line) => worker.send(line),
                Err(cause) => return (Err(Mishap::Kit(cause)), duration),
            }
            // The wait for the files is the kit's time, and not the engine's.
            start += worker.heard_at.elapsed();
        }
    }
}

//! One process of a JSON-lines engine, and which case is to blame when it gives no answer.

use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use regex::bytes::Regex;

use crate::engine::Unavailable;
use crate::engine::context::Context;
use crate::engine::deadline::{Deadline, Stopped};
use crate::engine::process::{self, Process};
use crate::engine::wire::{self, Handshake, LineReply, Status};
use model::Response;

/// How long a process may take to exit once its input is closed or its output has ended.
pub(super) const EXIT_GRACE: Duration = Duration::from_secs(2);

/// The most requests that a process has been sent and has not answered.
pub(super) const MOST_OPEN: usize = 128;

const LOG_ELSEWHERE: &str = "standard output is for the protocol, so log to standard error";

pub(super) struct Worker {
    pub process: Process,
    /// Dropping it closes the process's input.
    requests: Option<Sender<Vec<u8>>>,
    /// The process's own end of its input, which holds what it has not read.
    unread: PipeReader,
    /// Each line, with the time at which it came.
    lines: Receiver<(Vec<u8>, Instant)>,
    limit: usize,
    has_answered: bool,
    /// Whether it ends each case's log with a mark, as an engine with `inline` should.
    pub marks_its_log: bool,
    /// When the last line that was taken from `lines` arrived.
    pub heard_at: Instant,
}

/// A request, as the line that is sent.
pub(super) struct Request {
    pub id: u64,
    pub line: Vec<u8>,
}

/// Why a case got no answer. The process is of no more use.
pub(super) enum NoAnswer {
    /// The case fails with this response.
    Own(Response),
    /// What the process did after answering an earlier case.
    Inherited(String),
}

/// Why no line came.
enum NoLine {
    /// How the process ended.
    Ended(String),
    TooLong,
    Stopped(Stopped),
}

impl Worker {
    pub(super) fn start(context: &Context) -> Result<(Self, Handshake), Unavailable> {
        let mut worker = Self::spawn(context)?;
        let problem = match worker.next_line(context.start_deadline()) {
            Ok(line) => match parse_handshake(&line) {
                Ok(handshake) => {
                    if handshake.inline == Some(true) {
                        worker.marks_its_log = true;
                        worker.process.log.look_for_marks();
                    }
                    return Ok((worker, handshake));
                }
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
        let pipe = io::pipe().and_then(|(end, stdin)| Ok((end.try_clone()?, end, stdin)));
        let (unread, input, mut stdin) =
            pipe.map_err(|error| Unavailable(format!("cannot make a pipe: {error}")))?;
        let mut process = Process::spawn_reading(context.engine_command(&[]), input.into())?;
        let limit = context.config.max_output;

        let (requests, queued) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || queued.iter().try_for_each(|line| stdin.write_all(&line)));

        // An answer is timed when it is read. So the channel has room for all that may be open.
        let (sender, lines) = mpsc::sync_channel(MOST_OPEN);
        let mut stdout = BufReader::new(process.take_stdout());
        thread::spawn(move || {
            loop {
                let mut line = Vec::new();
                let mut bounded = stdout.by_ref().take((limit as u64).saturating_add(1));
                if !matches!(bounded.read_until(b'\n', &mut line), Ok(1..)) {
                    return;
                }
                // Marks come this way if a script around the engine has `2>&1`.
                let is_empty = line.trim_ascii().is_empty() || wire::marked_id(&line).is_some();
                if !is_empty && sender.send((line, Instant::now())).is_err() {
                    return;
                }
            }
        });
        Ok(Self {
            process,
            requests: Some(requests),
            unread,
            lines,
            limit,
            has_answered: false,
            marks_its_log: false,
            heard_at: Instant::now(),
        })
    }

    pub(super) fn send(&self, lines: Vec<u8>) {
        if let Some(requests) = &self.requests {
            // If they cannot be sent, waiting for the answer tells why.
            let _ = requests.send(lines);
        }
    }

    /// The next reply, which must be about the oldest request that has no answer.
    pub(super) fn receive(
        &mut self,
        request: &Request,
        deadline: Deadline<'_>,
        context: &Context,
    ) -> Result<LineReply, NoAnswer> {
        let (id, has_answered) = (request.id, self.has_answered);
        let line = match self.next_line(deadline) {
            Ok(line) => line,
            Err(no_line) => {
                let (what, response) = match no_line {
                    NoLine::Ended(how) => {
                        let crash = format!("the engine {how} without an answer");
                        (how, Response::crashed(crash))
                    }
                    NoLine::TooLong => ("wrote without end".to_owned(), context.too_long()),
                    NoLine::Stopped(stopped) => ("stopped reading".to_owned(), stopped.into()),
                };
                let is_inherited =
                    has_answered && response != Response::Interrupted && self.never_read(request);
                return Err(NoAnswer::new(is_inherited, &what, response));
            }
        };
        match wire::object::<LineReply>(&line) {
            Ok(reply) if reply.id == id => {
                self.has_answered |= !matches!(reply.status, Status::NeedsPath);
                Ok(reply)
            }
            Ok(reply) => Err(NoAnswer::Own(super::wrong_id(&reply, id))),
            Err(cause) => {
                let shown = wire::excerpt(&line);
                let is_inherited = has_answered
                    && (self.gets_through(id, line, deadline))
                        .unwrap_or_else(|| self.never_read(request));
                let problem = format!("the line {shown} is no answer: {cause}; {LOG_ELSEWHERE}");
                let what = format!("wrote {shown} to standard output");
                Err(NoAnswer::new(
                    is_inherited,
                    &what,
                    Response::nonsense(problem),
                ))
            }
        }
    }

    /// The log of a request that has been answered.
    pub(super) fn take_log(&mut self, id: u64) -> String {
        self.marks_its_log = self.marks_its_log && self.process.log.wait_for_mark(id);
        self.process.log.take_through(id)
    }

    /// Ends the process, and gives the log of the request that it has failed on.
    pub(super) fn kill_and_take_log(mut self, id: u64) -> String {
        self.process.kill();
        self.process.log.drain();
        self.process.log.take_through(id)
    }

    /// Whether the process goes on from a stray line to answer without a crash, since that line may
    /// be the start of a stack trace. `None` if it says nothing about the request.
    fn gets_through(&mut self, asked: u64, stray: Vec<u8>, deadline: Deadline<'_>) -> Option<bool> {
        // A log without a line end runs into the answer, which then cannot be parsed.
        static MEMBERS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
            [
                r#""id"\s*:\s*(\d+)"#,
                r#""status"\s*:\s*"(accepted|rejected|unsupported|needsPath)""#,
            ]
            .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
        });
        let [id, status] = &*MEMBERS;
        let (asked, mut stray) = (asked.to_string(), Some(stray));
        let outcome = deadline.poll(|_| {
            let Some(line) = stray.take().or_else(|| self.next_line(deadline).ok()) else {
                return Some(None);
            };
            let is_answer = id.captures_iter(&line).any(|it| &it[1] == asked.as_bytes());
            is_answer.then(|| Some(status.is_match(&line)))
        });
        outcome.ok().flatten()
    }

    /// Ends the process. If the request is still in the pipe, it cannot have done any harm.
    fn never_read(&mut self, request: &Request) -> bool {
        self.process.kill();
        self.requests = None;
        let mut unread = Vec::new();
        // The process may have made the pipe non-blocking, so its end can be an error.
        let _ = self.unread.read_to_end(&mut unread);
        memchr::memmem::find(&unread, &request.line).is_some()
    }

    fn next_line(&mut self, deadline: Deadline<'_>) -> Result<Vec<u8>, NoLine> {
        match deadline.receive(&self.lines, || self.process.exited().is_some()) {
            Ok(Some((line, _))) if line.len() > self.limit => Err(NoLine::TooLong),
            Ok(Some((line, time))) => {
                self.heard_at = time;
                Ok(line)
            }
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

impl NoAnswer {
    fn new(is_inherited: bool, what: &str, response: Response) -> Self {
        match is_inherited {
            true => Self::Inherited(format!("after an earlier answer the engine {what}")),
            false => Self::Own(response),
        }
    }
}

pub(super) fn parse_handshake(line: &[u8]) -> Result<Handshake, String> {
    let handshake: Handshake = wire::object(line)?;
    match handshake.protocol {
        Some(_) => Ok(handshake),
        None => Err(format!("it lacks \"protocol\": {}", wire::PROTOCOL)),
    }
}

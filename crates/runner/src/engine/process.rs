//! Child processes that cannot hang the run or outlive it.
//!
//! Each pipe is served by a thread of its own, which nobody joins: a grandchild that has left the
//! process group may hold the other end for ever.

use std::io::{self, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::thread;
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::Unavailable;
use super::capture::Capture;
use super::deadline::{Deadline, Stopped};
#[cfg(unix)]
use super::watcher;

/// A child and all that it starts. Dropping it kills them.
pub(super) struct Process {
    child: Box<dyn ChildWrapper>,
    status: Option<ExitStatus>,
    /// The group's id may since have gone to another process.
    killed: bool,
    /// Its standard error.
    pub log: Capture,
}

/// How a command that was run to its end came out.
pub(super) enum Ending {
    Exited { status: ExitStatus, output: Vec<u8> },
    TooLong,
    Stopped(Stopped),
}

impl Process {
    /// Starts a process with pipes on standard input and output.
    pub(super) fn spawn(command: Command) -> Result<Self, Unavailable> {
        Self::spawn_reading(command, Stdio::piped())
    }

    pub(super) fn spawn_reading(mut command: Command, input: Stdio) -> Result<Self, Unavailable> {
        command
            .stdin(input)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let program = command.get_program().to_string_lossy().into_owned();
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        watcher::start();
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let mut child = command
            .spawn()
            .map_err(|error| cannot_start(&program, &error))?;
        #[cfg(unix)]
        watcher::watch(child.id());
        let log = Capture::log();
        log.follow(child.stderr().take().expect("standard error is piped"));
        Ok(Self {
            child,
            status: None,
            killed: false,
            log,
        })
    }

    fn take_stdin(&mut self) -> ChildStdin {
        self.child
            .stdin()
            .take()
            .expect("standard input is piped, and taken once")
    }

    pub(super) fn take_stdout(&mut self) -> ChildStdout {
        self.child
            .stdout()
            .take()
            .expect("standard output is piped, and taken once")
    }

    /// Feeds the input and collects at most `limit` bytes of output, until the process exits.
    pub(super) fn finish(&mut self, input: &[u8], limit: usize, deadline: Deadline<'_>) -> Ending {
        let mut stdin = self.take_stdin();
        if input.is_empty() {
            drop(stdin);
        } else {
            let input = input.to_vec();
            // A command is free not to read its input, so a broken pipe is no error.
            thread::spawn(move || stdin.write_all(&input));
        }
        let output = Capture::unbounded();
        let beyond_limit = (limit as u64).saturating_add(1);
        output.follow(self.take_stdout().take(beyond_limit));

        let exit = deadline.poll(|pause| {
            // The end of the output comes just before the exit, and can be waited for.
            if output.is_closed() {
                thread::sleep(pause.min(Duration::from_micros(500)));
            } else {
                output.wait_closed(pause.max(Duration::from_millis(10)));
            }
            (output.len() > limit || self.exited().is_some()).then_some(())
        });
        self.kill();
        if let Err(stopped) = exit {
            return Ending::Stopped(stopped);
        }
        output.drain();
        match self.status {
            Some(status) if output.len() <= limit => Ending::Exited {
                status,
                output: output.take(),
            },
            _ => Ending::TooLong,
        }
    }

    /// The exit status, if the process has ended by itself.
    pub(super) fn exited(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() {
            // The group's own wait loses the status if this process has adopted an orphan of the
            // group, as PID 1 does.
            self.status = self.child.inner_mut().try_wait().ok().flatten();
        }
        self.status
    }

    /// Gives the process a moment to end by itself.
    pub(super) fn exited_within(&mut self, patience: Duration) -> Option<ExitStatus> {
        let exit = Deadline::after(patience).poll(|pause| {
            self.exited().or_else(|| {
                thread::sleep(pause);
                None
            })
        });
        exit.ok()
    }

    /// Asks the group to shut down, where the system has a way to ask, and waits for all of it:
    /// a shell that started a server ends at once.
    pub(super) fn terminate(&mut self, patience: Duration) {
        #[cfg(unix)]
        if !self.killed {
            use nix::sys::signal::{Signal, killpg};
            use nix::sys::wait::{WaitPidFlag, waitpid};
            use nix::unistd::Pid;

            let id = self.child.id().cast_signed();
            let (group, members) = (Pid::from_raw(id), Pid::from_raw(-id));
            let _ = killpg(group, Signal::SIGTERM);
            let _ = Deadline::after(patience).poll(|pause| {
                thread::sleep(pause);
                self.exited()?;
                // An adopted orphan stays in the group until it is waited for.
                let _ = waitpid(members, Some(WaitPidFlag::WNOHANG));
                killpg(group, None).err()
            });
        }
        #[cfg(not(unix))]
        let _ = patience;
        self.kill();
    }

    /// Kills the group, and returns the rest of the log.
    pub(super) fn kill_and_take_log(&mut self) -> String {
        self.kill();
        self.log.drain();
        self.log.take_text()
    }

    pub(super) fn kill(&mut self) {
        if std::mem::replace(&mut self.killed, true) {
            return;
        }
        #[cfg(target_os = "linux")]
        if self.status.is_none() {
            kill_descendants(self.child.id());
        }
        // Killing and waiting fail only when nothing is left to kill.
        let _ = self.child.start_kill();
        #[cfg(unix)]
        watcher::forget(self.child.id());
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Reaches those that have left the process group, as `timeout` and `setsid` make them do.
#[cfg(target_os = "linux")]
fn kill_descendants(id: u32) {
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    // All are found first, since a process whose parent has died is no longer listed.
    let mut family = indexmap::IndexSet::from([id]);
    let mut next = 0;
    while let Some(&parent) = family.get_index(next) {
        family.extend(children_of(parent));
        next += 1;
    }
    for id in family {
        let _ = kill(Pid::from_raw(id.cast_signed()), Signal::SIGKILL);
    }
}

#[cfg(target_os = "linux")]
fn children_of(id: u32) -> Vec<u32> {
    use std::fs;

    // In a PID namespace without a /proc of its own, the ids there are those of other processes.
    let own = fs::read_link("/proc/self").unwrap_or_default();
    if own.as_os_str() != std::process::id().to_string().as_str() {
        return Vec::new();
    }
    let mut children = Vec::new();
    let threads = fs::read_dir(format!("/proc/{id}/task"));
    for thread in threads.into_iter().flatten().flatten() {
        let list = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(list.split_whitespace().flat_map(str::parse::<u32>));
    }
    children
}

/// How a process ended, to follow "it": "exited with status 3".
pub(super) fn describe(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => format!("exited with status {code}"),
        None => format!("was killed by {status}"),
    }
}

fn cannot_start(program: &str, error: &io::Error) -> Unavailable {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "no such program (or no interpreter for its #! line)".to_owned(),
        io::ErrorKind::PermissionDenied => "it is not executable".to_owned(),
        _ => error.to_string(),
    };
    Unavailable(format!("cannot start {program}: {cause}"))
}

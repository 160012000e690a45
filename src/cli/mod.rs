//! The command line: a file per subcommand.

mod bless;
mod canon;
mod check;
mod compare;
mod convert;
mod diagnostic;
mod diff;
mod doctor;
mod document;
mod engine_options;
mod export;
mod fetch;
mod form_options;
mod generate;
mod init;
mod input;
mod interrupt;
mod judge;
mod lint;
mod list;
mod manual;
mod output;
mod progress;
mod report;
mod run_options;
mod selection;
mod serve;
mod show;
mod shrink;
mod validate;
mod verify;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use base::{Interrupted, text};
use runner::run::without_credentials;
use topic_maps::syntax::ReadError;

/// Check a parser or other engine against its standard's test suite.
#[derive(Debug, Parser)]
#[command(name = "cxtm", version, after_help = AFTER_HELP)]
enum Command {
    /// Run test suites against an engine, and explain each failure
    Check(Box<check::Args>),
    /// Download a preset's suite with git
    Fetch(fetch::Args),
    /// Print a document in canonical form, in which equal data has equal bytes
    Canon(canon::Args),
    /// List cases, tags or the built-in presets
    List(list::Args),
    /// Show a case: its description, input and expected result
    Show(show::Args),
    /// Write suites out as files
    Export(export::Args),
    /// Compare two JSON, RDF or Topic Maps documents by what they mean
    Diff(diff::Args),
    /// Make reports from saved runs, joining shards or engines
    Report(report::Args),
    /// List regressions and fixes between two saved runs
    Compare(compare::Args),
    /// Audit a saved run, and repeat it if given the engine
    Verify(verify::Args),
    /// Write a working adapter, engine file and tests to start from
    Init(init::Args),
    /// Try an adapter on a few cases and say what is wrong with it
    Doctor(doctor::Args),
    /// Serve a web page that runs cases, or serve the reference engine
    Serve(serve::Args),
    /// Judge cases one at a time, for a test runner such as pytest
    Judge(Box<judge::Args>),
    /// Save an engine's results as the missing expected results (baselines) of a suite
    Bless(bless::Args),
    /// Look for mistakes in suites
    Lint(lint::Args),
    /// Convert a topic map to another syntax
    Convert(convert::Args),
    /// Generate new Topic Maps cases from a seed
    Generate(generate::Args),
    /// Reduce an input that an engine gets wrong to a minimal one
    Shrink(shrink::Args),
    /// Validate a topic map against a TMCL schema
    Validate(validate::Args),
    /// Print a shell completion script
    Completions(manual::Completions),
    /// Write the man pages
    Man(manual::Pages),
}

const AFTER_HELP: &str = "To start:
  cxtm list --presets      See which standards' suites are built in
  cxtm fetch json          Download one of them
  cxtm init --preset json  Write an adapter that connects your engine to it

Exit status:
   0  success
   1  something failed, differs or could not be judged
   2  the command could not do its job
   3  the schema is bad (validate)
  65  an input document is invalid
  69  the syntax is not supported";

/// The exit statuses that scripts rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Success = 0,
    /// Something failed, differs or cannot be told.
    Failure = 1,
    /// The command could not do its job.
    Trouble = 2,
    BadSchema = 3,
    Rejected = 65,
    Unsupported = 69,
    /// As a shell reports a process that Ctrl-C ended.
    Interrupted = 130,
}

/// Runs the `cxtm` command on the process's arguments.
pub fn main() -> ExitCode {
    let status = match Command::parse() {
        Command::Check(args) => check::run(*args),
        Command::Fetch(args) => fetch::run(args),
        Command::Canon(args) => canon::run(args),
        Command::List(args) => list::run(args),
        Command::Show(args) => show::run(args),
        Command::Export(args) => export::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Report(args) => report::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Init(args) => init::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Judge(args) => judge::run(*args),
        Command::Bless(args) => bless::run(args),
        Command::Lint(args) => lint::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Shrink(args) => shrink::run(args),
        Command::Validate(args) => validate::run(args),
        Command::Completions(args) => args.print(),
        Command::Man(args) => args.write(),
    };
    ExitCode::from(status.unwrap_or_else(|error| complain(&error)) as u8)
}

/// Prints an error and picks its status.
fn complain(error: &anyhow::Error) -> Status {
    let io_errors = || {
        error
            .chain()
            .filter_map(|cause| cause.downcast_ref::<io::Error>())
    };
    if io_errors().any(|error| error.get_ref().is_some_and(|it| it.is::<Interrupted>())) {
        return Status::Interrupted;
    }
    if io_errors().any(is_closed_pipe) {
        // Quiet, but not a success: the rest of the output was never produced.
        return Status::Trouble;
    }
    let mut stderr = anstream::stderr();
    if let Some(error) = error.downcast_ref::<ReadError>() {
        let _ = writeln!(stderr, "{}", diagnostic::render(error));
        return if error.reason().is_some() {
            Status::Rejected
        } else {
            Status::Trouble
        };
    }
    let style = anstyle::AnsiColor::Red.on_default().bold();
    let _ = writeln!(
        stderr,
        "{style}error{style:#}: {}",
        text::printable(&without_credentials(&format!("{error:#}")))
    );
    if error.is::<input::UnsupportedSyntax>() || error.is::<convert::NoWriter>() {
        Status::Unsupported
    } else {
        Status::Trouble
    }
}

fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Prints a warning on standard error.
fn warn(message: &str) {
    let style = anstyle::AnsiColor::Yellow.on_default().bold();
    let _ = writeln!(
        anstream::stderr(),
        "{style}warning{style:#}: {}",
        text::printable(&without_credentials(message))
    );
}

//! The tests' second implementation as a command adapter with one fault switched on: something to
//! try `cxtm check` and `cxtm shrink` on. See `docs/topic-maps/suites.md`.
//!
//! It takes `FAULT SYNTAX FILE`, and without arguments lists the faults. After
//! `cargo build --example faulty_engine`, give `check` the option
//! `--cmd 'target/debug/examples/faulty_engine utf16-order {syntax} {}'`.

#[path = "../tests/oracle/second/mod.rs"]
mod second;

use std::path::Path;
use std::process::ExitCode;

use cxtm::syntax::Syntax;

use second::{Fault, Input};

const USAGE: u8 = 2;
const REJECTED: u8 = 65;
const UNSUPPORTED: u8 = 69;

fn main() -> ExitCode {
    let faults = || [Fault::None].into_iter().chain(Fault::all());
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [name, syntax, file] = &arguments[..]
        && let Some(fault) = faults().find(|fault| fault.to_string() == *name)
    {
        return answer(fault, syntax, Path::new(file));
    }
    eprintln!("usage: faulty_engine FAULT SYNTAX FILE\n\nfaults:");
    faults().for_each(|fault| eprintln!("  {fault}"));
    ExitCode::from(USAGE)
}

fn answer(fault: Fault, syntax: &str, file: &Path) -> ExitCode {
    let Some(syntax) = Syntax::from_id(syntax) else {
        return ExitCode::from(UNSUPPORTED);
    };
    let (status, message) =
        match Input::read(file, syntax).map(|input| second::canonicalize(&input, fault)) {
            Ok(Ok(canonical)) => {
                print!("{canonical}");
                return ExitCode::SUCCESS;
            }
            Ok(Err(constraint)) => (REJECTED, constraint.to_owned()),
            Err(error) if error.reason().is_some() => (REJECTED, error.to_string()),
            Err(error) => (USAGE, error.to_string()),
        };
    eprintln!("{message}");
    ExitCode::from(status)
}

//! Connects an engine to cxtm. Until you change `read`, cxtm's own reader stands in.
//! To run the suites from `cargo test` instead, see the module `cxtm::harness`.

use std::io::{self, Write};
use std::process::{Command, ExitCode};

/// The exit status that says that the input is invalid. Any other failure is a crash.
const REJECTED: u8 = 65;

/// The map, or else why the input is invalid.
type Answer = Result<Vec<u8>, String>;

/// `_named` has the path of each `{input:NAME}` that you add to the command in `engine.toml`.
fn read(syntax: &str, path: &str, base: &str, _named: &[String]) -> io::Result<Answer> {
    // Replace this body: parse the file at `path` with `base` as its base locator.
    let stand_in = std::env::var_os("STAND_IN").unwrap_or_default();
    let arguments = ["canon", "--syntax", syntax, "--base", base, path];
    let output = Command::new(stand_in).args(arguments).output()?;
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    match output.status.code() {
        Some(0) => Ok(Ok(output.stdout)),
        Some(65) => Ok(Err(message)),
        _ => Err(io::Error::other(message)),
    }
}

fn main() -> io::Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [syntax, path, base, named @ ..] = &arguments[..] else {
        return Err(io::Error::other("usage: adapter SYNTAX PATH BASE [INPUT…]"));
    };
    match read(syntax, path, base, named)? {
        Ok(map) => io::stdout().write_all(&map).map(|()| ExitCode::SUCCESS),
        Err(message) => {
            eprintln!("{message}");
            Ok(ExitCode::from(REJECTED))
        }
    }
}

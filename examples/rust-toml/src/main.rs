//! The same engine as a command, with which `cxtm verify --cmd` can repeat a run.

use std::io::{self, Read};
use std::process::ExitCode;

fn main() -> io::Result<ExitCode> {
    let mut document = Vec::new();
    io::stdin().read_to_end(&mut document)?;
    match rust_toml::decode(&document) {
        Ok(json) => println!("{json}"),
        Err(error) => {
            eprintln!("{error}");
            return Ok(ExitCode::from(65));
        }
    }
    Ok(ExitCode::SUCCESS)
}

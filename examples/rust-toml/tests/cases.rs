//! Checks the `toml` crate against TOML 1.0 with a test for each case.

mod engine;

use std::process::ExitCode;

use cxtm::harness::libtest_mimic::{self, Arguments};

fn main() -> Result<ExitCode, cxtm::harness::Error> {
    let trials = engine::check().trials(engine::Toml)?;
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

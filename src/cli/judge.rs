//! `cxtm judge`: the kit's end of the protocol for test runners, which docs/reference/protocols.md describes.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::json;

use super::Status;
use super::check::CheckOptions;
use super::run_options::CaseOptions;
use crate::catalog::MODELS;
use runner::engine::wire::{Handshake, PROTOCOL};
use runner::engine::{Caller, Config};
use runner::run::{Setup, Stepwise};

#[derive(Debug, clap::Args)]
#[command(
    mut_arg("jobs", |arg| arg.hide(true)),
    after_help = "The packages for pytest and Node.js start this command. It speaks JSON lines on standard input and output."
)]
pub(super) struct Args {
    /// Take the engine's description, declined tags and known failures from this file; none of its commands is run
    #[arg(long, value_name = "FILE.toml")]
    engine: Option<PathBuf>,
    #[command(flatten)]
    check: CheckOptions,
    #[command(flatten)]
    options: CaseOptions,
}

/// What a test runner may ask for.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
enum Order {
    Test { name: String },
    Review,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let record = args.check.failed_in.as_deref().map(super::input::or_stdin);
    ensure!(
        record.and_then(base::files::descriptor) != Some(0),
        "standard input is for the protocol, so --failed-in needs a file"
    );
    let handshake = Caller::handshake()?;
    let writes_known_failures = args.check.write_known_failures;
    let mut plan = args.options.plan(writes_known_failures, |emits| {
        let mut config = match &args.engine {
            Some(path) => Config::described_in(path, MODELS)?,
            None => Config::linked(&name_in(&handshake), MODELS),
        };
        config.default_emits = emits;
        Ok(vec![config])
    })?;
    let reports = args.check.prepare(&mut plan)?;
    ensure!(
        !reports.use_stdout(),
        "standard output is for the protocol, so a report needs a file"
    );
    // The caller answers one question at a time.
    plan.spec.jobs = Some(NonZeroUsize::MIN);

    let caller = Caller::new(&plan.engines[0], &handshake)?;
    let setup = Setup {
        kit: plan.kit,
        spec: plan.spec,
        known_failures: plan.known_failures.remove(0),
        writes_known_failures,
        reports,
        byte_diff: args.check.byte_diff,
    };
    let stepwise = Stepwise::new(setup, &caller)?;
    caller.send(&json!({
        "protocol": PROTOCOL,
        "tests": stepwise.tests(),
        "warnings": Vec::from_iter(stepwise.warnings()),
    }))?;
    while let Some(order) = caller.receive()? {
        let result = match order {
            Order::Test { name } => stepwise.run(&name, &caller, &caller.cancel)?,
            Order::Review => stepwise.review(&caller, &caller.cancel)?,
        };
        ensure!(
            !caller.cancel.is_requested(),
            "standard input ended in the middle of a test"
        );
        caller.send(&result)?;
    }
    Ok(Status::Success)
}

/// An engine that gives no name is called after the folder in which its tests run.
fn name_in(handshake: &Handshake) -> String {
    let given = handshake.name.clone().filter(|it| !it.trim().is_empty());
    let folder = std::env::current_dir().unwrap_or_default();
    let folder = folder.file_name().unwrap_or("engine".as_ref());
    given.unwrap_or_else(|| folder.to_string_lossy().into_owned())
}

//! The options that say what is run and how, shared by `check` and `serve web`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::engine_options::EngineOptions;
use super::selection::SelectionOptions;
use crate::location::Location;
use runner::engine::Config;
use runner::record::RunSpec;
use runner::run::{KnownFailures, Plan};
use suite::{Pattern, Selection, Shard};

#[derive(Debug, clap::Args)]
pub(super) struct RunOptions {
    #[command(flatten)]
    cases: CaseOptions,
    #[command(flatten)]
    engines: EngineOptions,
}

// All of them but those that choose the engines.
#[derive(Debug, clap::Args)]
pub(super) struct CaseOptions {
    #[command(flatten)]
    root: Location,
    #[command(flatten)]
    selection: SelectionOptions,
    /// Skip the cases whose id or file name matches; they count as untested (repeatable)
    #[arg(long = "skip", value_name = "GLOB")]
    skips: Vec<Pattern>,
    /// Run only part I of N equal parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run at most this many cases at once [default: one for each processor]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Shuffle the cases with this seed, a number or any text
    #[arg(
        long,
        value_name = "SEED",
        default_value = "0",
        allow_negative_numbers = true
    )]
    order: String,
    /// Run each case this many times, and fail it if the answers differ
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroUsize,
    /// Stop after this many failures of an engine, not counting known or disputed ones
    #[arg(long, value_name = "N")]
    max_failures: Option<NonZeroUsize>,
    /// The list of known failures [default: the engine file's]
    #[arg(long, value_name = "FILE.toml")]
    known_failures: Option<PathBuf>,
}

impl RunOptions {
    /// Reads the suites and engine files. The known failures may be missing if they are to be written.
    pub(super) fn plan(&self, writes_known_failures: bool) -> Result<Plan> {
        let engines = |emits| self.engines.configs(emits);
        self.cases.plan(writes_known_failures, engines)
    }
}

impl CaseOptions {
    /// `engines` is given the format that an engine emits unless it says otherwise.
    pub(super) fn plan(
        &self,
        writes_known_failures: bool,
        engines: impl FnOnce(&'static str) -> Result<Vec<Config>>,
    ) -> Result<Plan> {
        let kit = self.root.open()?;
        kit.refuse_mistakes()?;
        let engines = engines(kit.emits())?;
        let path = self.known_failures.as_deref();
        if let Some(path) = path {
            ensure!(
                engines.len() == 1,
                "--known-failures is for one engine; give each engine file its own list"
            );
            ensure!(
                writes_known_failures || path.exists(),
                "there is no file {}; --write-known-failures writes it",
                path.display()
            );
        }
        let lists = engines.iter().map(|it| KnownFailures::of(it, path, &kit));
        let known_failures = lists.collect::<Result<Vec<_>>>()?;
        ensure!(
            !writes_known_failures || known_failures.iter().all(|list| list.path().is_some()),
            "without an engine file, --write-known-failures needs --known-failures FILE"
        );
        let filters = Selection {
            skips: self.skips.clone(),
            shard: self.shard,
            ..self.selection.clone().into()
        };
        let spec = RunSpec {
            arguments: self.root.arguments(),
            filters,
            order: Some(self.order.clone()),
            repeat: Some(self.repeat),
            max_failures: self.max_failures,
            jobs: self.jobs,
        };
        Ok(Plan {
            kit,
            spec,
            engines,
            known_failures,
        })
    }
}

//! `cxtm check`: runs suites against engines.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::engine_options::EngineOptions;
use super::report::ReportOptions;
use super::selection::SelectionOptions;
use super::{Status, interrupt, progress};
use crate::base::text::{counted, one_line};
use crate::catalog::Location;
use crate::engine::Config;
use crate::record::Conclusion;
use crate::record::{Record, Row};
use crate::report::{Console, Verbosity};
use crate::run::{self, KnownFailures, Observer, Spec, Subject};
use crate::suite::{Kit, Pattern, Selection, Shard};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    root: Location,
    #[command(flatten)]
    selection: SelectionOptions,
    /// Report the cases whose id or file name matches as untested (repeatable)
    #[arg(long = "skip", value_name = "GLOB")]
    skips: Vec<Pattern>,
    /// Run only part I of N equal parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run at most this many cases at once [default: one for each processor]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run only the cases that failed or could not be told in this record; `-` is standard input
    #[arg(long, value_name = "RUN.json")]
    failed_in: Option<PathBuf>,
    /// Ask the cases in the order that this number or text gives [default: 0]
    #[arg(long, value_name = "SEED", allow_negative_numbers = true)]
    order: Option<String>,
    /// Ask each case this many times, and fail it if the answers differ
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroUsize,
    /// Stop asking an engine once this many of its failures count
    #[arg(long, value_name = "N")]
    max_failures: Option<NonZeroUsize>,
    #[command(flatten)]
    reports: ReportOptions,
    /// Show the byte diff of a failure as well as its explanation
    #[arg(long)]
    byte_diff: bool,
    /// Show every case, and in full each that did not pass
    #[arg(long, short)]
    verbose: bool,
    /// Show only the totals
    #[arg(long, short, conflicts_with = "verbose")]
    quiet: bool,
    /// The list of known failures [default: the engine file's]
    #[arg(long, value_name = "FILE.toml")]
    known_failures: Option<PathBuf>,
    /// Make the list of known failures agree with this run
    #[arg(long)]
    write_known_failures: bool,
    #[command(flatten)]
    engines: EngineOptions,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let kit = args.root.open()?;
    let configs = args.engines.configs(kit.emits())?;
    let selection = Selection {
        ids: args
            .failed_in
            .as_deref()
            .map(|path| failed_in(path, &configs))
            .transpose()?,
        skips: args.skips.clone(),
        shard: args.shard,
        ..args.selection.clone().into()
    };
    let mut spec = Spec::new(&kit, selection)?;
    let reports = args.reports.reports();
    let known_failures = args.known_failures(&configs, &kit)?;
    let mut outputs = reports.outputs()?;
    let mut lists = known_failures.iter().filter_map(KnownFailures::path);
    match args.write_known_failures {
        true => lists.try_for_each(|list| outputs.add_writable(list, "the known failures"))?,
        false => outputs.protect(lists, "a list of known failures")?,
    }
    outputs.protect(
        args.failed_in.as_deref().map(super::input::or_stdin),
        "the record that --failed-in reads",
    )?;
    kit.refuse_overwriting(&outputs)?;
    configs
        .iter()
        .try_for_each(|config| config.refuse_overwriting(&outputs))?;

    spec.engines = configs.iter().map(Subject::Configured).collect();
    (spec.jobs, spec.repeat, spec.max_failures) = (args.jobs, args.repeat, args.max_failures);
    spec.order = args.order.clone().unwrap_or(spec.order);
    // A list that is to be rewritten is applied only after that.
    let (to_rewrite, to_apply) = match args.write_known_failures {
        true => (known_failures, Vec::new()),
        false => (Vec::new(), known_failures),
    };
    spec.known_failures = &to_apply;
    let observer: &dyn Observer = if args.quiet { &() } else { &progress::bar() };
    let mut record = run::run(&spec, &interrupt::watch(), observer);
    // Whatever cannot be written, the rest still is: the run may have taken long.
    let mut written = Ok(());
    for mut list in to_rewrite {
        written = written.and(
            list.rewrite(&kit, &record)
                .map(|count| announce(&list, count)),
        );
        list.apply(&kit, &mut record);
    }
    let written = written.and(reports.write(&record));
    let printed = args.print(&record, &configs, reports.use_stdout());
    written?;
    // Whoever closed the pipe has read enough, and the verdict stands.
    printed.or_else(|error| {
        if super::is_closed_pipe(&error) {
            Ok(())
        } else {
            Err(error)
        }
    })?;
    Ok(match Conclusion::of(&record) {
        Conclusion::Passed => Status::Success,
        Conclusion::Failed => Status::Failure,
        Conclusion::NothingTested | Conclusion::Interrupted => Status::Trouble,
    })
}

impl Args {
    fn known_failures(&self, configs: &[Config], kit: &Kit) -> Result<Vec<KnownFailures>> {
        let path = self.known_failures.as_deref();
        if let Some(path) = path {
            ensure!(
                configs.len() == 1,
                "--known-failures is for one engine; give each engine file its own list"
            );
            ensure!(
                self.write_known_failures || path.exists(),
                "there is no file {}; --write-known-failures writes it",
                path.display()
            );
        }
        let lists = configs
            .iter()
            .map(|config| KnownFailures::of(config, path, kit))
            .collect::<Result<Vec<_>>>()?;
        ensure!(
            !self.write_known_failures || lists.iter().all(|list| list.path().is_some()),
            "without an engine file, --write-known-failures needs --known-failures FILE"
        );
        Ok(lists)
    }

    fn print(&self, record: &Record, configs: &[Config], to_stderr: bool) -> io::Result<()> {
        let console = Console {
            verbosity: match (self.quiet, self.verbose) {
                (true, _) => Verbosity::Quiet,
                (_, true) => Verbosity::Verbose,
                _ => Verbosity::Normal,
            },
            byte_diff: self.byte_diff,
            repeat: &|row| self.repeat(row, configs),
        };
        let mut out: BufWriter<Box<dyn Write>> = BufWriter::new(match to_stderr {
            true => Box::new(anstream::stderr()),
            false => Box::new(anstream::stdout()),
        });
        console.write_details(&mut out, record)?;
        out.flush()?;
        for run in &record.runs {
            run.warnings
                .iter()
                .for_each(|warning| super::warn(&one_line(warning)));
            for error in &run.errors {
                super::complain(&anyhow::anyhow!("{error}"));
            }
        }
        console.write_totals(&mut out, record)?;
        out.flush()
    }

    /// The shell command that runs just the case of this row again.
    fn repeat(&self, row: &Row, configs: &[Config]) -> Option<String> {
        let program = std::env::args_os().next()?.to_string_lossy().into_owned();
        let mut words = vec![program, "check".to_owned(), row.suite().to_owned()];
        words.extend(self.root.arguments());
        words.extend(["--case".to_owned(), row.id.clone()]);
        if row.not_deterministic {
            words.extend(["--repeat".to_owned(), self.repeat.to_string()]);
        }
        words.extend(
            self.engines
                .arguments_for(configs.iter().find(|config| config.name() == row.engine)?),
        );
        shlex::try_join(words.iter().map(String::as_str)).ok()
    }
}

/// The cases with a problem in a record: for the engines at hand if it has them, and else for any.
fn failed_in(path: &Path, configs: &[Config]) -> Result<BTreeSet<String>> {
    let record = super::report::load(path)?;
    let is_at_hand = |name: &str| configs.iter().any(|config| config.name() == name);
    let has_them = record.engines.iter().any(|engine| is_at_hand(&engine.name));
    let rows = record
        .cases
        .into_iter()
        .filter(|row| row.is_problem() && (!has_them || is_at_hand(&row.engine)));
    let ids: BTreeSet<_> = rows.map(|row| row.id).collect();
    ensure!(
        !ids.is_empty(),
        "no case failed in {}, so there is nothing to run again",
        Record::name_of(path)
    );
    Ok(ids)
}

fn announce(list: &KnownFailures, count: usize) {
    let path = list
        .path()
        .map(|path| path.display().to_string())
        .unwrap_or_default();
    let _ = writeln!(
        io::stderr(),
        "wrote {} to {}",
        counted(count, "known failure"),
        one_line(&path)
    );
}

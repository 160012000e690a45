//! `cxtm check`: runs suites against engines.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::report::ReportOptions;
use super::run_options::RunOptions;
use super::{Status, interrupt, progress};
use crate::failed_in;
use base::text::{counted, one_line};
use runner::assessment::{self, Assessment};
use runner::engine::Config;
use runner::report::{Console, Palette, Reports, Verbosity};
use runner::run::{KnownFailures, Observer, Plan};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    check: CheckOptions,
    /// List every case, and show every failure in full
    #[arg(long, short)]
    verbose: bool,
    /// Show only the totals
    #[arg(long, short, conflicts_with = "verbose")]
    quiet: bool,
    #[command(flatten)]
    options: RunOptions,
}

// What `check` and `judge` have beyond the options of a run.
#[derive(Debug, clap::Args)]
pub(super) struct CheckOptions {
    /// Run only the cases that were failed or cantTell in this saved run; `-` is standard input
    #[arg(long, value_name = "RUN.json")]
    pub failed_in: Option<PathBuf>,

    #[command(flatten)]
    reports: ReportOptions,
    /// Show the byte diff of a failure as well as its explanation
    #[arg(long)]
    pub byte_diff: bool,
    /// Update the list of known failures from this run
    #[arg(long)]
    pub write_known_failures: bool,
}

impl CheckOptions {
    /// Narrows the plan to what failed before, and finds out whether every output may be written.
    pub(super) fn prepare(&self, plan: &mut Plan) -> Result<Reports> {
        if let Some(path) = &self.failed_in {
            let engines = Vec::from_iter(plan.engines.iter().map(Config::name));
            let record = super::report::load(path)?;
            plan.spec.filters.ids = Some(failed_in::ids(&record, path, &engines)?);
        }
        let (kit, reports) = (&plan.kit, self.reports.reports());
        let mut outputs = reports.outputs()?;
        for list in &plan.known_failures {
            list.reserve(&mut outputs, self.write_known_failures)?;
        }
        outputs.protect(
            self.failed_in.as_deref().map(super::input::or_stdin),
            "the record that --failed-in reads",
        )?;
        kit.refuse_overwriting(&outputs)?;
        (plan.engines.iter()).try_for_each(|config| config.refuse_overwriting(&outputs))?;
        Ok(reports)
    }
}

pub(super) fn run(args: Args) -> Result<Status> {
    let mut plan = args.options.plan(args.check.write_known_failures)?;
    let reports = args.check.prepare(&mut plan)?;

    let observer: &dyn Observer = if args.quiet { &() } else { &progress::bar() };
    let cancel = interrupt::watch();
    // Whatever cannot be written, the rest still is: the run may have taken long.
    let (record, written) = if args.check.write_known_failures {
        let mut lists = std::mem::take(&mut plan.known_failures);
        let runner = plan.runner(&cancel, observer);
        runner.run_and_rewrite(&mut lists, announce)?
    } else {
        (plan.runner(&cancel, observer).run()?, Ok(()))
    };
    let assessment = Assessment::of(&record);
    let written = written.and(reports.write(&assessment));
    let printed = args.print(&assessment, reports.use_stdout());
    written?;
    match printed {
        // Whoever closed the pipe has read enough, and the verdict stands.
        Err(error) if super::is_closed_pipe(&error) => {}
        printed => printed?,
    }
    Ok(match assessment.status() {
        assessment::Status::Passed => Status::Success,
        assessment::Status::Failed => Status::Failure,
        assessment::Status::NothingTested | assessment::Status::Interrupted => Status::Trouble,
    })
}

impl Args {
    fn print(&self, assessment: &Assessment<'_>, to_stderr: bool) -> io::Result<()> {
        let program = std::env::args_os().next().unwrap_or_default();
        let console = Console {
            verbosity: match (self.quiet, self.verbose) {
                (true, _) => Verbosity::Quiet,
                (_, true) => Verbosity::Verbose,
                _ => Verbosity::Normal,
            },
            byte_diff: self.check.byte_diff,
            program: &program.to_string_lossy(),
            palette: Palette::Coloured,
        };
        let mut out: BufWriter<Box<dyn Write>> = BufWriter::new(match to_stderr {
            true => Box::new(anstream::stderr()),
            false => Box::new(anstream::stdout()),
        });
        console.write_details(&mut out, assessment)?;
        out.flush()?;
        for warning in assessment.record.warnings() {
            super::warn(&one_line(warning));
        }
        for error in assessment.errors() {
            super::complain(&anyhow::anyhow!("{error}"));
        }
        console.write_totals(&mut out, assessment)?;
        out.flush()
    }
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

//! `cxtm bless`: writes baselines from what an engine gives.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::Status;
use super::engine_options::EngineOptions;
use super::selection::SelectionOptions;
use crate::base::byte_diff::byte_diff;
use crate::base::text::{counted, one_line, printable};
use crate::engine::{self, Answer, Output, Response, interrupt};
use crate::model::Model;
use crate::run::schedule::{self, Job};
use crate::run::{self, Expectation};
use crate::suite::{Case, Kit, Selection, Suite};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "A baseline that exists is replaced only if --case gives its id or file name, without \
    wildcards, and never when the variable CI is set."
)]
pub(super) struct Args {
    /// The folder that holds the suites
    #[arg(long, value_name = "DIR")]
    root: PathBuf,
    #[command(flatten)]
    selection: SelectionOptions,
    /// Show the baselines, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Name the baselines without showing them
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    engine: EngineOptions,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let kit = Kit::open(Some(&args.root))?;
    let jobs = args.jobs(&kit)?;
    let answers = args.answers(&jobs)?;
    let mut out = anstream::stdout().lock();
    let (mut changed, mut refused) = (0, 0);
    for (
        (suite, case),
        Answer {
            response, stderr, ..
        },
    ) in jobs.into_iter().zip(answers)
    {
        let new = match baseline_from(suite, case, response) {
            Ok(new) => new,
            Err(error) => {
                refused += 1;
                writeln!(
                    out,
                    "cannot bless {}: {}",
                    one_line(&case.id),
                    printable(&error.to_string())
                )?;
                write_indented(&mut out, &stderr)?;
                continue;
            }
        };
        let old = suite.baseline(case).ok().flatten().map(|old| old.bytes);
        let path = kit.shown(&suite.baseline_path(case));
        if old.as_deref() == Some(&new) {
            writeln!(out, "unchanged {}", one_line(&path))?;
            continue;
        }
        if !args.dry_run {
            kit.write_baseline(suite, case, &new)?;
        }
        changed += 1;
        let verb = match (args.dry_run, &old) {
            (false, None) => "wrote",
            (false, Some(_)) => "replaced",
            (true, None) => "would write",
            (true, Some(_)) => "would replace",
        };
        writeln!(out, "{verb} {}", one_line(&path))?;
        if !args.quiet {
            let shown = old.map_or_else(
                || String::from_utf8_lossy(&new).into_owned(),
                |old| byte_diff(&old, &new),
            );
            write_indented(&mut out, &shown)?;
        }
    }
    let done = if args.dry_run { "to write" } else { "written" };
    writeln!(
        out,
        "{} {done}, {} refused",
        counted(changed, "baseline"),
        counted(refused, "case")
    )?;
    Ok(if refused == 0 {
        Status::Success
    } else {
        Status::Failure
    })
}

impl Args {
    /// The selected cases that lack a baseline or are named.
    fn jobs<'a>(&self, kit: &'a Kit) -> Result<Vec<Job<'a>>> {
        let selection = Selection::from(self.selection.clone());
        let in_ci = std::env::var_os("CI").is_some_and(|value| !value.is_empty());
        let mut jobs = Vec::new();
        for selected in selection.apply(kit)? {
            let suite = selected.suite;
            for case in selected
                .cases
                .into_iter()
                .filter(|case| suite.needs_baseline(case))
            {
                if suite.has_baseline(case) {
                    if !selection
                        .cases
                        .iter()
                        .any(|pattern| pattern.names(&case.id))
                    {
                        continue;
                    }
                    ensure!(
                        self.dry_run || !in_ci,
                        "the baseline of {} is not replaced, because CI is set",
                        case.id
                    );
                }
                jobs.push((suite, case));
            }
        }
        Ok(jobs)
    }

    fn answers(&self, jobs: &[Job<'_>]) -> Result<Vec<Answer>> {
        let config = self.engine.config()?;
        if jobs.is_empty() {
            return Ok(Vec::new());
        }
        let mut engine = engine::start(&config)?;
        let answers = schedule::each(
            &*engine,
            jobs,
            run::threads(None, config.jobs),
            |suite, case, obstacle| {
                let declined = engine.declines(&suite.manifest.syntax, suite.task());
                let declined = declined.map(|message| Response::Unsupported { message });
                run::answer(&*engine, suite, case, declined.or(obstacle))
            },
        );
        engine.stop()?;
        ensure!(
            !interrupt::requested(),
            "interrupted; no baseline was written"
        );
        for answer in &answers {
            if let Response::Unavailable { cause } = &answer.response {
                bail!("{cause}");
            }
        }
        Ok(answers)
    }
}

fn baseline_from(suite: &Suite, case: &Case, response: Response) -> Result<Vec<u8>> {
    let model = suite.manifest.model;
    let Response::Accepted(output) = response else {
        bail!(
            "{}",
            run::verdict(&Expectation::Acceptance, response, model, &case.compared).message
        );
    };
    let baseline = model.canonicalize(output, &case.compared)?;
    ensure!(!baseline.is_empty(), "the engine printed nothing");
    if model == Model::TopicMaps
        && let Err(error) = model.read(&Output::Canonical(baseline.clone()))
    {
        bail!("what the engine printed is not CXTM: {error}");
    }
    Ok(baseline)
}

fn write_indented(out: &mut dyn Write, text: &str) -> io::Result<()> {
    text.lines()
        .try_for_each(|line| writeln!(out, "    {}", printable(line)))
}

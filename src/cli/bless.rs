//! `cxtm bless`: writes baselines from what an engine gives.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};

use super::engine_options::EngineOptions;
use super::selection::SelectionOptions;
use super::{Status, interrupt};
use crate::location::Location;
use base::Outputs;
use base::byte_diff::byte_diff;
use base::text::{counted, one_line, printable};
use model::{Answer, CANONICAL, Response};
use runner::engine::{self, Config, Engine};
use runner::run::schedule::{self, Ask, Job};
use runner::run::{self, Prepared, Redaction, Rules};
use suite::{Case, Kit, Selection, Source, Suite};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "A baseline that exists is replaced only if --case gives its id or file name, without \
    wildcards, and never when the variable CI is set."
)]
pub(super) struct Args {
    /// The folder that holds the suites
    #[arg(long, value_name = "DIR")]
    root: PathBuf,
    /// Read --root as this preset describes, which needs `expected-format = "cxtm"`
    #[arg(long, value_name = "NAME|FILE.toml")]
    preset: Option<PathBuf>,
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
    let location = Location {
        preset: args.preset.clone(),
        ..Location::folder(&args.root)
    };
    let kit = location.open()?;
    let jobs = args.jobs(&kit)?;
    let config = args.engine.config(kit.emits())?;
    refuse_overwriting(&kit, &jobs, &config)?;
    let (attempts, redaction) = attempts(&jobs, &config)?;
    let mut out = anstream::stdout().lock();
    let (mut changed, mut refused) = (0, 0);
    for ((_, case), attempt) in jobs.into_iter().zip(attempts) {
        let new = match attempt.baseline {
            Ok(new) => new,
            Err(error) => {
                refused += 1;
                writeln!(
                    out,
                    "cannot bless {}: {}",
                    one_line(&case.id),
                    printable(&redaction.text(&error.to_string()))
                )?;
                write_indented(&mut out, &redaction.text(&attempt.stderr))?;
                continue;
            }
        };
        let file = case
            .expect
            .baseline()
            .expect("only cases with baselines are asked");
        let (old, path) = (file.load().ok(), kit.root.shown(&file.path()));
        if old.as_deref() == Some(&new) {
            writeln!(out, "unchanged {}", one_line(&path))?;
            continue;
        }
        if !args.dry_run {
            kit.root.write(file, &new)?;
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
            let shown = match old {
                Some(old) => byte_diff(&old, &new),
                None => String::from_utf8_lossy(&new).into_owned(),
            };
            write_indented(&mut out, &redaction.text(&shown))?;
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
            for case in selected.cases {
                let Some(expected) = case.expect.allowed().first() else {
                    continue;
                };
                ensure!(
                    expected.format == CANONICAL,
                    "the suite {} has expected results of its own, in {}, and no baselines to write",
                    suite.id,
                    expected.format
                );
                if expected.source.exists() {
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
}

/// A baseline may be a link to an input, or to one of the engine's files.
fn refuse_overwriting(kit: &Kit, jobs: &[Job<'_>], config: &Config) -> Result<()> {
    let path = |file: &Source| PathBuf::from(kit.root.shown(&file.path()));
    let mut outputs = Outputs::default();
    for file in jobs.iter().filter_map(|(_, case)| case.expect.baseline()) {
        outputs.add(&path(file), "a baseline")?;
    }
    let suites = kit.ids().filter_map(|id| kit.suite(id).ok());
    outputs.protect(suites.flat_map(Suite::inputs).map(path), "an input")?;
    config.refuse_overwriting(&outputs)
}

/// What came of asking the engine about one case.
struct Attempt {
    baseline: Result<Vec<u8>>,
    stderr: String,
}

/// An attempt for each job, and what to apply to any of it that is shown.
fn attempts(jobs: &[Job<'_>], config: &Config) -> Result<(Vec<Attempt>, Redaction)> {
    if jobs.is_empty() {
        return Ok(Default::default());
    }
    let (cancel, threads) = (interrupt::watch(), run::threads(None, config.jobs));
    let mut engine = engine::start(config, &cancel)?;
    let is_stopped = || cancel.is_requested();
    let attempts = schedule::each(&*engine, jobs, threads, &is_stopped, |suite, case, ask| {
        attempt(&*engine, suite, case, ask)
    });
    engine.stop()?;
    ensure!(
        !cancel.is_requested(),
        "interrupted; no baseline was written"
    );
    let attempts = attempts.into_iter().collect::<Result<_>>()?;
    Ok((attempts, engine.redaction()))
}

/// An error means that the engine cannot be asked at all.
fn attempt(engine: &dyn Engine, suite: &Suite, case: &Case, ask: Ask<'_>) -> Result<Attempt> {
    let prepared = match run::declines(engine, suite) {
        Some(why) => Err(anyhow!(why)),
        None => Prepared::without_result(suite, case),
    };
    let answer = match prepared {
        Ok(prepared) => ask(&prepared.question()),
        Err(error) => {
            return Ok(Attempt {
                baseline: Err(error),
                stderr: String::new(),
            });
        }
    };
    if let Response::Unavailable { cause } = &answer.response {
        bail!(engine.redaction().text(cause));
    }
    Ok(Attempt {
        baseline: baseline_from(suite, case, &answer),
        stderr: answer.stderr,
    })
}

fn baseline_from(suite: &Suite, case: &Case, answer: &Answer) -> Result<Vec<u8>> {
    let rules = Rules::of(suite, case, Vec::new());
    let Response::Accepted(output) = &answer.response else {
        bail!(rules.verdict(answer).message);
    };
    let baseline = rules
        .model
        .canonicalize(output, rules.comparison, None)?
        .bytes
        .into_owned();
    ensure!(!baseline.is_empty(), "the engine printed nothing");

    let checked = rules
        .model
        .check_canonical(&baseline, Some(rules.comparison));
    checked.map_err(|error| anyhow!("what the engine printed is {error}"))?;
    Ok(baseline)
}

fn write_indented(out: &mut dyn Write, text: &str) -> io::Result<()> {
    text.lines()
        .try_for_each(|line| writeln!(out, "    {}", printable(line)))
}

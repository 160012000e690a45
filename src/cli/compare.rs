//! `cxtm compare`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::ensure;

use super::Status;
use super::report::load;
use base::text::{counted, one_line};
use runner::audit::{Change, Changes};
use runner::record::Row;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "A regression is a case that passed in OLD and does not pass in NEW. It makes the exit status 1,
unless NEW marks the case as disputed or as a known failure. So is a pass that has no result in NEW,
unless the suite has dropped the case."
)]
pub(super) struct Args {
    /// The earlier record, from `cxtm check --report json=PATH`; `-` is standard input
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// The later record
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    /// Do not count the passes that have no result in NEW as regressions
    #[arg(long)]
    allow_missing: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    super::report::ensure_one_stdin([&args.old, &args.new])?;
    let (old, new) = (load(&args.old)?, load(&args.new)?);
    let changes = Changes::between(&old, &new, args.allow_missing);
    ensure!(
        changes.added.len() < new.cases.len(),
        "{} and {} have no engine and case in common",
        args.old.display(),
        args.new.display()
    );
    for suite in &new.suites {
        if old
            .suite(&suite.id)
            .is_some_and(|earlier| earlier.digest != suite.digest)
        {
            super::warn(&format!(
                "the suite {} has changed between the runs",
                one_line(&suite.id)
            ));
        }
    }
    let mut out = BufWriter::new(anstream::stdout());
    print(
        &mut out,
        &changes,
        old.engines.len() > 1 || new.engines.len() > 1,
    )?;
    out.flush()?;
    Ok(
        if changes.regressions.is_empty() && changes.vanished.is_empty() {
            Status::Success
        } else {
            Status::Failure
        },
    )
}

fn print(out: &mut impl Write, changes: &Changes<'_>, names_engines: bool) -> io::Result<()> {
    let case = |row: &Row| {
        if names_engines {
            format!("{} on {}", row.id, row.engine)
        } else {
            row.id.clone()
        }
    };
    let now = |row: &Row| match row.marked_message() {
        message if message.is_empty() => row.outcome.to_string(),
        message => format!("{}: {message}", row.outcome),
    };
    let changed = |change: &Change<'_>| {
        let remark = if change.case_has_changed() {
            " (the case has changed)"
        } else {
            ""
        };
        format!(
            "{}{remark}: {} -> {}",
            case(change.new),
            change.old.outcome,
            now(change.new)
        )
    };
    let vanished = |row: &&Row| format!("{}: passed -> missing", case(row));
    let added = |row: &&Row| format!("{}: {}", case(row), now(row));
    let removed = |row: &&Row| format!("{}: was {}", case(row), row.outcome);
    let missing = "Regressions that have no result now (--allow-missing accepts them)";
    section(out, "Regressions", &changes.regressions, changed)?;
    section(out, missing, &changes.vanished, vanished)?;
    section(
        out,
        "Regressions that are known failures or disputed",
        &changes.excused,
        changed,
    )?;
    section(out, "Fixes", &changes.fixes, changed)?;
    section(out, "Other changes", &changes.others, changed)?;
    section(out, "Added", &changes.added, added)?;
    section(out, "Removed", &changes.removed, removed)?;
    writeln!(
        out,
        "{}, {} fixed, {} added, {} removed, {} otherwise changed, {} unchanged",
        counted(
            changes.regressions.len() + changes.vanished.len(),
            "regression"
        ),
        changes.fixes.len(),
        changes.added.len(),
        changes.removed.len(),
        changes.excused.len() + changes.others.len(),
        changes.unchanged
    )
}

/// Writes a line for each item, under a heading if there is any.
fn section<T>(
    out: &mut impl Write,
    heading: &str,
    items: &[T],
    line: impl Fn(&T) -> String,
) -> io::Result<()> {
    if !items.is_empty() {
        writeln!(out, "{heading}:")?;
    }
    for item in items {
        writeln!(out, "  {}", one_line(&line(item)))?;
    }
    Ok(())
}

//! `cxtm export`: writes suites out in the public suite's layout, or for a preset in one like it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::{Status, interrupt};
use crate::location::Location;
use base::text::{counted, one_line};
use base::{Outputs, files};
use runner::report;
use runner::run::{describe_case, describe_suite};
use suite::{Export, Kit, Suite, TAGS};

type Files = BTreeMap<PathBuf, Cow<'static, [u8]>>;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The folder to write to, which gets a folder for each suite
    dir: PathBuf,
    /// The suites [default: all]
    #[arg(value_name = "SUITE")]
    suites: Vec<String>,
    #[command(flatten)]
    root: Location,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let kit = args.root.open()?;
    kit.refuse_mistakes()?;
    let suites = kit.suites(&args.suites)?;
    let mut files = Files::new();
    for suite in &suites {
        let folder = args.dir.join(&suite.id);
        files.extend(
            files_of(&kit, suite)?
                .into_iter()
                .map(|(name, bytes)| (folder.join(name), bytes)),
        );
        refuse_other_files(&folder, &files)?;
    }
    files.extend(
        kit.root
            .tags_file()?
            .map(|bytes| (args.dir.join(TAGS), bytes)),
    );

    // All is checked before anything is written, and what is there already is never replaced.
    let (mut missing, mut outputs) = (Vec::new(), Outputs::default());
    for (path, bytes) in &files {
        if path.symlink_metadata().is_err() {
            outputs.add(path, "the suite")?;
            missing.push((path, bytes));
        } else {
            let is_same = path.is_file() && fs::read(path).is_ok_and(|old| old == **bytes);
            ensure!(
                is_same,
                "{} exists and is different; export to a new folder",
                path.display()
            );
        }
    }
    kit.refuse_overwriting(&outputs)?;
    let cancel = interrupt::watch();
    for (path, bytes) in missing {
        cancel.check()?;
        let written = fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| files::write(path, bytes));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    writeln!(
        anstream::stdout(),
        "exported {} of {} to {}",
        counted(suites.iter().map(|suite| suite.cases.len()).sum(), "case"),
        counted(suites.len(), "suite"),
        one_line(&args.dir.to_string_lossy())
    )?;
    Ok(Status::Success)
}

fn files_of(kit: &Kit, suite: &Suite) -> Result<BTreeMap<String, Cow<'static, [u8]>>> {
    let Export { mut files, cases } = kit.export(suite)?;
    let cases = suite.cases.iter().map(describe_case).zip(cases);
    let manifest = report::manifest(&describe_suite(suite), &cases.collect::<Vec<_>>())?;
    files.insert("manifest.ttl".to_owned(), manifest.into());
    Ok(files)
}

/// A file left from another export would become part of the suite.
fn refuse_other_files(folder: &Path, files: &Files) -> Result<()> {
    if !folder.is_dir() {
        return Ok(());
    }
    for entry in WalkDir::new(folder).min_depth(1) {
        let entry = entry?;
        ensure!(
            entry.file_type().is_dir()
                || files::is_draft(entry.file_name())
                || files.contains_key(entry.path()),
            "{} is not part of the suite; export to a new folder",
            entry.path().display()
        );
    }
    Ok(())
}

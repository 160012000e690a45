//! `cxtm generate`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::NonEmptyStringValueParser;

use super::{Status, interrupt};
use base::files;
use base::text::{counted, one_line};
use topic_maps::generate::{self, Generator};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The folder to write to, which must be new or empty
    dir: PathBuf,
    /// The suites: ctm, xtm1, xtm2, xtm21, ltm, jtm, jtm11, tmxml [default: all]
    #[arg(value_name = "SUITE")]
    suites: Vec<String>,
    /// Any number or text. The same seed gives the same cases on every machine
    #[arg(long, allow_negative_numbers = true, value_parser = NonEmptyStringValueParser::new())]
    seed: String,
    /// How many valid cases each suite gets. It also gets a quarter as many invalid ones
    #[arg(long, value_name = "N", default_value_t = 100,
          value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let generators = generators(&args.seed, &args.suites)?;
    let dir = args.dir.to_string_lossy();
    let progress = super::progress::spinner("generating");
    write(&args.dir, &generators, args.count).with_context(|| format!("cannot write to {dir}"))?;
    drop(progress);
    let [valid, invalid] =
        [args.count, generate::invalid_count(args.count)].map(|it| it as usize * generators.len());
    writeln!(
        anstream::stdout(),
        "wrote {valid} valid and {} in {} to {}",
        counted(invalid, "invalid case"),
        counted(generators.len(), "suite"),
        one_line(&dir)
    )?;
    Ok(Status::Success)
}

fn generators<'s>(seed: &'s str, suites: &[String]) -> Result<Vec<Generator<'s>>> {
    let ids: Vec<_> = Generator::all(seed).map(|it| it.syntax().id()).collect();
    for suite in suites {
        let is_known = ids.iter().any(|id| id.eq_ignore_ascii_case(suite));
        ensure!(
            is_known,
            "cannot generate the suite `{suite}`; choose from {}",
            ids.join(", ")
        );
    }
    let is_wanted =
        |id: &str| suites.is_empty() || suites.iter().any(|it| it.eq_ignore_ascii_case(id));
    Ok(Generator::all(seed)
        .filter(|it| is_wanted(it.syntax().id()))
        .collect())
}

/// The suites are made in a hidden folder, so that a run that fails leaves no half of one.
fn write(dir: &Path, generators: &[Generator<'_>], count: u32) -> Result<()> {
    fs::create_dir_all(dir)?;
    for entry in fs::read_dir(dir)? {
        let name = entry?.file_name();
        ensure!(
            files::is_draft(&name),
            "it already holds `{}`; name a new or empty folder",
            name.display()
        );
    }
    let cancel = interrupt::watch();
    let draft = files::private_folder(dir, files::DRAFT)?;
    for &generator in generators {
        generate::write_suite(generator, count, draft.path(), &cancel)?;
    }
    for part in ["baseline", "in", "invalid", "suites"] {
        fs::rename(draft.path().join(part), dir.join(part))?;
    }
    Ok(())
}

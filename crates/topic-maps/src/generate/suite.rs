//! Writing generated cases out as a suite.

use std::fs;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::{Case, Expected, Generator};
use base::Cancel;

const COLUMNS: [&str; 7] = [
    "case",
    "kind",
    "description",
    "tags",
    "spec",
    "reason",
    "status",
];
/// How many cases are made at once, which bounds the memory whatever the count.
const BATCH: usize = 1024;

/// How many invalid cases go with `count` valid ones.
pub fn invalid_count(count: u32) -> u32 {
    count.div_ceil(4)
}

/// Writes a suite with `count` valid cases under `root`, in the kit's own layout.
pub fn write_suite(
    generator: Generator<'_>,
    count: u32,
    root: &Path,
    cancel: &Cancel,
) -> Result<()> {
    let id = generator.syntax().id();
    let folders = ["in", "invalid", "baseline"].map(|side| root.join(side).join(id));
    let lists = root.join("suites");
    folders
        .iter()
        .chain([&lists])
        .try_for_each(fs::create_dir_all)?;
    fs::write(lists.join(format!("{id}.toml")), manifest(generator, count))?;
    let mut list = csv::Writer::from_path(lists.join(format!("{id}.csv")))?;
    list.write_record(COLUMNS)?;
    let makers = [
        (count, Generator::valid_case as fn(_, u32) -> Case),
        (invalid_count(count), Generator::invalid_case),
    ];
    for (count, make) in makers {
        for first in (1..=count).step_by(BATCH) {
            let numbers = first..=count.min(first + BATCH as u32 - 1);
            let rows = numbers.into_par_iter().map(|number| {
                cancel.check()?;
                write_case(make(generator, number), &folders)
            });
            for row in rows.collect::<Result<Vec<_>>>()? {
                list.write_record(row)?;
            }
        }
    }
    Ok(list.flush()?)
}

/// Writes the files of `case`, and returns its row.
fn write_case(
    case: Case,
    [valid, invalid, baselines]: &[impl AsRef<Path>; 3],
) -> Result<[String; 7]> {
    let (folder, kind, reason) = match &case.expected {
        Expected::Baseline(baseline) => {
            fs::write(
                baselines.as_ref().join(format!("{}.cxtm", case.name)),
                baseline,
            )?;
            (valid, "valid", "")
        }
        Expected::Rejection(reason) => (invalid, "invalid", reason.as_str()),
    };
    fs::write(folder.as_ref().join(&case.name), &case.input)?;
    Ok([
        &case.name,
        kind,
        &case.description,
        case.tags,
        case.spec,
        reason,
        "agreed",
    ]
    .map(str::to_owned))
}

/// The title reaches every report, so that a reader of one can make the suite again.
fn manifest(generator: Generator<'_>, count: u32) -> String {
    let title = format!(
        "{}, generated with seed {} and count {count}",
        generator.profile.title, generator.seed
    );
    format!(
        "format = 1\ntitle = {}\nmodel = \"topic-maps\"\nextension = \"{}\"\n",
        toml::Value::from(title),
        generator.syntax().extension()
    )
}

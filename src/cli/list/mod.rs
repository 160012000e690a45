//! `cxtm list`: the cases, and their counts by suite and tag.

mod json;

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use super::Status;
use super::selection::SelectionOptions;
use crate::catalog::MODELS;
use crate::location::Location;
use base::text::one_line;
use runner::report::{Palette, table};
use suite::{Case, CaseKind, Selected, Selection};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    root: Location,
    #[command(flatten)]
    selection: SelectionOptions,
    /// Print only the counts by suite and tag
    #[arg(long)]
    counts: bool,
    /// Print only the ids of the cases, a line each
    #[arg(long, conflicts_with = "counts")]
    ids: bool,
    /// Print each case, with its inputs and expected results, as a JSON object on a line
    #[arg(long, conflicts_with_all = ["counts", "ids"])]
    json: bool,
    /// Print the built-in presets, and no cases
    #[arg(long, exclusive = true)]
    presets: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Status> {
    if args.presets {
        let mut presets = Vec::from_iter(crate::catalog::presets());
        presets.sort_by(|a, b| a.name.cmp(&b.name));
        let width = presets.iter().map(|it| it.name.len()).max().unwrap_or(0);
        for preset in presets {
            let title = preset.manifest("each of its suites", MODELS)?.title;
            writeln!(anstream::stdout(), "{:width$}  {title}", preset.name)?;
        }
        return Ok(Status::Success);
    }
    let kit = args.root.open()?;
    let selected = Selection::from(args.selection).apply(&kit)?;
    let mut out = BufWriter::new(anstream::stdout().lock());
    let mut cases = selected.iter().flat_map(|selected| &selected.cases);
    if args.json {
        for Selected { suite, cases } in &selected {
            for case in cases {
                json::write_case(&mut out, suite, case)?;
            }
        }
    } else if args.ids {
        cases.try_for_each(|case| writeln!(out, "{}", one_line(&case.id)))?;
    } else {
        if !args.counts {
            cases.try_for_each(|case| write_case(&mut out, case))?;
            writeln!(out)?;
        }
        write_tags(&mut out, &selected)?;
        write_suites(&mut out, &selected)?;
    }
    out.flush()?;
    Ok(Status::Success)
}

fn write_case(out: &mut dyn Write, case: &Case) -> io::Result<()> {
    let mark = if case.disputed { "(disputed) " } else { "" };
    let line = format!("{}  {mark}{}", case.id, case.notes.description);
    writeln!(out, "{}", one_line(line.trim_end()))
}

fn write_tags(out: &mut dyn Write, selected: &[Selected<'_>]) -> io::Result<()> {
    // Each tag has a count for each suite.
    let mut counts = BTreeMap::new();
    for (column, suite) in selected.iter().enumerate() {
        for tag in suite.cases.iter().flat_map(|case| &case.notes.tags) {
            counts.entry(tag).or_insert_with(|| vec![0; selected.len()])[column] += 1;
        }
    }
    if counts.is_empty() {
        return Ok(());
    }
    let mut rows = vec![vec!["tag".to_owned()]];
    rows[0].extend(selected.iter().map(|selected| selected.suite.id.clone()));
    for (tag, counts) in counts {
        let cells = counts.into_iter().map(|count| match count {
            0 => "-".to_owned(),
            _ => count.to_string(),
        });
        rows.push([tag.clone()].into_iter().chain(cells).collect());
    }
    table::write(out, &rows, false, Palette::Coloured.bold())?;
    writeln!(out)
}

fn write_suites(out: &mut dyn Write, selected: &[Selected<'_>]) -> io::Result<()> {
    let mut kinds = vec![CaseKind::Valid, CaseKind::Invalid, CaseKind::Smoke];
    let mut cases = selected.iter().flat_map(|it| &it.cases);
    kinds.extend(
        cases
            .any(|it| it.kind() == CaseKind::Either)
            .then_some(CaseKind::Either),
    );
    let names = Vec::from_iter(kinds.iter().map(|kind| kind.name()));
    let header = [&["suite", "cases"], &names[..], &["disputed", "title"]].concat();
    let mut rows = vec![Vec::from_iter(header.into_iter().map(str::to_owned))];
    rows.extend(
        selected
            .iter()
            .map(|it| suite_row(&it.suite.id, &it.cases, &kinds, &it.suite.manifest.title)),
    );
    if selected.len() > 1 {
        let all: Vec<_> = selected
            .iter()
            .flat_map(|it| it.cases.iter().copied())
            .collect();
        rows.push(suite_row("all", &all, &kinds, ""));
    }
    table::write(out, &rows, true, Palette::Coloured.bold())
}

fn suite_row(name: &str, cases: &[&Case], kinds: &[CaseKind], title: &str) -> Vec<String> {
    let mut row = vec![name.to_owned(), cases.len().to_string()];
    for &kind in kinds {
        let count = cases.iter().filter(|case| case.kind() == kind).count();
        row.push(count.to_string());
    }
    let disputed = cases.iter().filter(|case| case.disputed).count();
    row.extend([disputed.to_string(), title.to_owned()]);
    row
}

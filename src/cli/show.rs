//! `cxtm show`: one case with its inputs and expected result, or a built-in table.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};

use super::Status;
use crate::catalog;
use crate::location::Location;
use base::text::{one_line, printable};
use suite::{Case, CaseInput, Kit, Obstacle, Pattern, Root, Selection, Suite, Yielded, file_name};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The case's id, such as ctm/in/x.ctm, or a file name or glob that matches only one; or a built-in preset, or `test-types`
    #[arg(required_unless_present = "preset")]
    case: Option<Pattern>,
    #[command(flatten)]
    root: Location,
    /// Print only the input, byte for byte
    #[arg(long)]
    input: bool,
    /// Print only the expected result, byte for byte
    #[arg(long, conflicts_with = "input")]
    baseline: bool,
    /// Print what the preset's jq program yields, a line each, for the files that CASE matches or else for all
    #[arg(long, requires_all = ["preset", "root"], conflicts_with_all = ["input", "baseline"])]
    yields: bool,
}

pub(super) fn run(args: Args) -> Result<Status> {
    if args.yields {
        return print_yields(&args);
    }
    let Some(pattern) = args.case else {
        let preset = catalog::preset(&args.root.preset.unwrap_or_default())?;
        return print(&preset.text);
    };
    if args.root.root.is_none() {
        let name = pattern.to_string();
        if name == "test-types" {
            return print(rdf::w3c::TEST_TYPES);
        }
        if let Some(preset) = catalog::presets().find(|it| it.name == name) {
            return print(&preset.text);
        }
    }
    let kit = args.root.open()?;
    let (suite, case) = find(&kit, pattern)?;
    if args.input || args.baseline {
        let content = if args.input {
            Some(case.input())
        } else {
            case.expect.baseline()
        };
        let content =
            content.with_context(|| format!("{} is judged without a baseline", case.id))?;
        return print(&content.load()?);
    }
    let mut out = anstream::stdout().lock();
    write_facts(&mut out, suite, case)?;
    let input = case.input().load()?;
    write_file(&mut out, &case.input().path(), &input)?;
    for file in case.inputs.iter().skip(1).filter_map(CaseInput::source) {
        write_file(&mut out, &file.path(), &file.load()?)?;
    }
    let text = encoding_rs::UTF_8.decode(&input).0;
    for file in suite
        .companions_of(case)
        .filter(|file| text.contains(file_name(&file.name)))
    {
        write_file(&mut out, &file.path(), &file.load()?)?;
    }
    for file in case.expect.files() {
        match file.exists() {
            true => write_file(&mut out, &file.path(), &file.load()?)?,
            false => super::warn(&format!("{} has no baseline", case.id)),
        }
    }
    Ok(Status::Success)
}

/// Nothing is checked, so that a program can be tried long before it yields cases.
fn print_yields(args: &Args) -> Result<Status> {
    let preset = catalog::preset(args.root.preset.as_deref().context("give --preset")?)?;
    let root = Root::open(
        args.root.root.as_deref().context("give --root")?,
        &catalog::CATALOG,
    )?;
    let is_wanted = |path: &str| args.case.as_ref().is_none_or(|it| it.matches(path));
    let (mut out, mut status) = (anstream::stdout().lock(), Status::Success);
    let mut last_path = String::new();
    preset.trace(&root, &is_wanted, &mut |Yielded { path, json }| {
        if path != last_path {
            write_heading(&mut out, &path, "")?;
            last_path = path;
        }
        match json {
            Ok(json) => writeln!(out, "{}", one_line(&with_escaped_bytes(&json)))?,
            Err(error) => {
                status = Status::Failure;
                writeln!(out, "error: {}", one_line(&format!("{error:#}")))?;
            }
        }
        Ok(())
    })?;
    if last_path.is_empty() {
        super::warn("the program yields nothing");
    }
    Ok(status)
}

fn print(bytes: &[u8]) -> Result<Status> {
    io::stdout().write_all(bytes)?;
    io::stdout().flush()?;
    Ok(Status::Success)
}

fn find(kit: &Kit, pattern: Pattern) -> Result<(&Suite, &Case)> {
    let text = pattern.to_string();
    let suites = kit
        .ids()
        .filter(|id| text.split_once('/').is_some_and(|(suite, _)| suite == *id));
    let selection = Selection {
        suites: suites.map(str::to_owned).collect(),
        cases: vec![pattern],
        ..Selection::default()
    };
    let selected = selection.apply(kit)?;
    let found: Vec<_> = selected
        .iter()
        .flat_map(|it| it.cases.iter().map(|&case| (it.suite, case)))
        .collect();
    if let [one] = found[..] {
        return Ok(one);
    }
    let ids: Vec<_> = found
        .iter()
        .take(10)
        .map(|(_, case)| case.id.as_str())
        .collect();
    let more = if found.len() > ids.len() { ", …" } else { "" };
    bail!(
        "`{text}` matches {} cases: {}{more}",
        found.len(),
        ids.join(", ")
    )
}

fn write_facts(out: &mut dyn Write, suite: &Suite, case: &Case) -> io::Result<()> {
    let list = |words: &[String]| Some(words.join(" "));
    let setting = |name| {
        let values = case
            .expect
            .comparison
            .settings()
            .into_iter()
            .filter(|(key, _)| *key == name);
        list(&Vec::from_iter(values.map(|(_, value)| value)))
    };
    let request = case.request.clone().unwrap_or_default();
    let results = case.expect.allowed().len();
    let facts = [
        ("case", Some(case.id.clone())),
        ("kind", Some(case.kind().name().to_owned())),
        ("description", Some(case.notes.description.clone())),
        ("tags", list(&case.notes.tags)),
        (
            "inputs",
            list(&Vec::from_iter(
                case.inputs
                    .iter()
                    .filter_map(|it| it.name.as_deref().map(str::to_owned)),
            )),
        ),
        ("base", case.base().map(str::to_owned)),
        ("spec", case.notes.spec.clone()),
        (
            "results",
            (results > 1).then(|| format!("any one of {results}")),
        ),
        (
            "round trip",
            case.notes.is_round_trip.then(|| "yes".to_owned()),
        ),
        ("reason", case.expect.check.clone()),
        ("status", case.disputed.then(|| "disputed".to_owned())),
        ("evidence", Some(case.evidence())),
        ("note", case.notes.note.clone()),
        (
            "not run",
            case.obstacle
                .as_deref()
                .cloned()
                .map(|(Obstacle::Unknown(why) | Obstacle::Broken(why))| why),
        ),
        ("criterion", case.notes.criterion.clone()),
        (
            "fixture",
            case.fixture.as_ref().map(|file| file.name.clone()),
        ),
        ("mutates", case.mutates.then(|| "yes".to_owned())),
        ("part", setting("part")),
        ("unordered", setting("unordered")),
        ("may add to", setting("extra-members")),
        ("compare", Some(other_options(suite, case).join("; "))),
        (
            "http-status",
            request.status.map(|status| status.to_string()),
        ),
        ("error has", list(&request.error_members)),
    ];
    for (name, value) in facts {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            writeln!(out, "{name:<11}  {}", one_line(&value))?;
        }
    }
    Ok(())
}

/// The options for comparing that the case has and its suite lacks, less those with a line of their own.
fn other_options(suite: &Suite, case: &Case) -> Vec<String> {
    let of_suite = suite.manifest.comparison.settings();
    let mut own = case.expect.comparison.settings();
    own.retain(|it| {
        !of_suite.contains(it) && !matches!(it.0, "part" | "unordered" | "extra-members")
    });
    Vec::from_iter(own.iter().map(|(key, value)| format!("{key} = {value}")))
}

/// Shows what a terminal would hide, since that is often the point of a case.
fn write_file(out: &mut dyn Write, path: &str, bytes: &[u8]) -> io::Result<()> {
    let (text, remark) = match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => (
            encoding.decode(bytes).0.into_owned(),
            format!(" ({}, with a byte order mark)", encoding.name()),
        ),
        None => (with_escaped_bytes(bytes), String::new()),
    };
    writeln!(out)?;
    write_heading(out, path, &remark)?;
    writeln!(
        out,
        "{}",
        printable(text.strip_suffix('\n').unwrap_or(&text))
    )
}

fn write_heading(out: &mut dyn Write, path: &str, remark: &str) -> io::Result<()> {
    let bold = anstyle::Style::new().bold();
    writeln!(out, "{bold}--- {}{remark}{bold:#}", one_line(path))
}

/// Text in which each byte that is not UTF-8 is an escape.
fn with_escaped_bytes(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

//! `cxtm show`: one case with its inputs and expected result, or a built-in table.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};

use super::Status;
use crate::catalog;
use crate::location::Location;
use base::text::{one_line, printable};
use suite::{Case, CaseInput, Kit, Obstacle, Pattern, Selection, Suite, file_name};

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
    /// Print only the baseline, byte for byte
    #[arg(long, conflicts_with = "input")]
    baseline: bool,
}

pub(super) fn run(args: Args) -> Result<Status> {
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
    write_facts(&mut out, case)?;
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

fn write_facts(out: &mut dyn Write, case: &Case) -> io::Result<()> {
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
    let facts = [
        ("case", Some(case.id.clone())),
        ("kind", Some(case.kind().name().to_owned())),
        ("description", Some(case.notes.description.clone())),
        ("tags", list(&case.notes.tags)),
        (
            "inputs",
            list(&Vec::from_iter(
                case.inputs.iter().filter_map(|it| it.name.clone()),
            )),
        ),
        ("base", case.base().map(str::to_owned)),
        ("spec", case.notes.spec.clone()),
        ("reason", case.expect.check.clone()),
        ("status", case.disputed.then(|| "disputed".to_owned())),
        ("evidence", Some(case.evidence())),
        ("note", case.notes.note.clone()),
        (
            "not run",
            case.obstacle
                .clone()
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

/// Shows what a terminal would hide, since that is often the point of a case.
fn write_file(out: &mut dyn Write, path: &str, bytes: &[u8]) -> io::Result<()> {
    let bold = anstyle::Style::new().bold();
    let mut text = String::new();
    let mut remark = String::new();
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes) {
        remark = format!(" ({}, with a byte order mark)", encoding.name());
        text += &encoding.decode(bytes).0;
    } else {
        for chunk in bytes.utf8_chunks() {
            text += chunk.valid();
            text += &chunk.invalid().escape_ascii().to_string();
        }
    }
    writeln!(out, "\n{bold}--- {}{remark}{bold:#}", one_line(path))?;
    writeln!(
        out,
        "{}",
        printable(text.strip_suffix('\n').unwrap_or(&text))
    )
}

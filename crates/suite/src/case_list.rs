//! A suite's CSV file, which describes its cases a row each.

use anyhow::{Context, Result, bail, ensure};

use super::manifest::check_options;
use super::sheet::{Record, Sheet};
use super::{CaseKind, Manifest};
use model::{Comparison, Models};

const COLUMNS: [&str; 16] = [
    "case",
    "kind",
    "description",
    "tags",
    "spec",
    "reason",
    "status",
    "evidence",
    "criterion",
    "fixture",
    "mutates",
    "part",
    "unordered",
    "extra-members",
    "http-status",
    "error-members",
];

/// In a cell, this undoes what the manifest says.
const NOTHING: &str = "-";

#[derive(Default)]
pub(super) struct CaseList {
    pub rows: Vec<Row>,
    pub warnings: Vec<String>,
}

/// What a row says, with the manifest's defaults filled in.
#[derive(Debug, Clone, Default)]
pub(super) struct Row {
    /// `None` for a file that has no row.
    pub line: Option<u64>,
    pub name: String,
    /// `None` leaves it to the folder in which the file lies.
    pub kind: Option<CaseKind>,
    pub description: String,
    pub tags: Vec<String>,
    pub spec: Option<String>,
    pub evidence: String,
    pub reason: Option<String>,
    pub disputed: bool,
    pub criterion: Option<String>,
    pub fixture: Option<String>,
    pub mutates: bool,
    pub comparison: Comparison,
    pub http_status: Option<u16>,
    pub error_members: Vec<String>,
}

impl CaseList {
    pub(super) fn parse(bytes: &[u8], manifest: &Manifest, models: Models) -> Result<Self> {
        let sheet = Sheet::parse(bytes, "case")?;
        let rows = sheet.records.iter().map(|record| {
            Row::parse(&sheet, record, manifest, models)
                .with_context(|| format!("line {}", record.line))
        });
        Ok(Self {
            rows: rows.collect::<Result<_>>()?,
            warnings: sheet
                .columns
                .iter()
                .filter_map(|name| misspelt(name))
                .collect(),
        })
    }
}

impl Row {
    /// The row of a file that the case list does not mention.
    pub(super) fn blank(manifest: &Manifest) -> Self {
        Self {
            fixture: manifest.fixture.clone(),
            comparison: manifest.comparison.clone(),
            error_members: manifest.error_members.clone(),
            ..Self::default()
        }
    }

    fn parse(sheet: &Sheet, record: &Record, manifest: &Manifest, models: Models) -> Result<Self> {
        let cell = |column| sheet.cell(record, column);
        let text = |column| cell(column).map(str::to_owned);
        let name = text("case").context("the `case` cell is empty")?;
        ensure!(
            !name.split('/').any(|part| ["", ".", ".."].contains(&part)),
            "`case` is a file name, or a path below the suite's own folder of inputs, not `{name}`"
        );
        let kinds =
            [CaseKind::Valid, CaseKind::Invalid, CaseKind::Smoke].map(|kind| (kind.name(), kind));
        let statuses = [("agreed", false), ("disputed", true)];
        let answers = [
            ("yes", true),
            ("no", false),
            ("true", true),
            ("false", false),
        ];
        let checks: Vec<_> = manifest
            .checks
            .iter()
            .map(|it| (it.as_str(), it.as_str()))
            .collect();
        let reason = choice("reason", cell("reason"), &checks).map_err(|error| {
            anyhow::anyhow!("{error}; `checks` in the manifest can add to these")
        })?;
        ensure!(
            manifest.sends_requests || cell("error-members").is_none(),
            "`error-members` needs `input = \"request\"` in the manifest"
        );
        let fixture = text("fixture").or_else(|| manifest.fixture.clone());
        Ok(Self {
            line: Some(record.line),
            name,
            kind: choice("kind", cell("kind"), &kinds)?,
            description: text("description").unwrap_or_default(),
            tags: tags(cell("tags").unwrap_or_default()),
            spec: text("spec"),
            evidence: text("evidence").unwrap_or_default(),
            reason: reason.map(str::to_owned),
            disputed: choice("status", cell("status"), &statuses)?.unwrap_or(false),
            criterion: text("criterion"),
            fixture: fixture.filter(|name| name != NOTHING),
            mutates: choice("mutates", cell("mutates"), &answers)?.unwrap_or(false),
            comparison: comparison(cell, manifest, models)?,
            error_members: cell("error-members")
                .map_or_else(|| manifest.error_members.clone(), items),
            http_status: cell("http-status")
                .map(|it| http_status(it, manifest))
                .transpose()?,
        })
    }
}

fn choice<T: Copy>(column: &str, cell: Option<&str>, choices: &[(&str, T)]) -> Result<Option<T>> {
    let Some(cell) = cell else { return Ok(None) };
    let wanted = cell.to_lowercase();
    match choices.iter().find(|(name, _)| *name == wanted) {
        Some((_, value)) => Ok(Some(*value)),
        None => {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            bail!(
                "`{column}` is `{cell}`, but must be one of {}",
                names.join(", ")
            )
        }
    }
}

fn tags(cell: &str) -> Vec<String> {
    let words = cell.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
    let tags = words.filter(|word| !word.is_empty()).map(str::to_lowercase);
    tags.collect::<indexmap::IndexSet<_>>()
        .into_iter()
        .collect()
}

/// The items of a cell that holds a list.
fn items(cell: &str) -> Vec<String> {
    let items = cell.split_whitespace().filter(|item| *item != NOTHING);
    items.map(str::to_owned).collect()
}

fn comparison<'a>(
    cell: impl Fn(&'static str) -> Option<&'a str>,
    manifest: &Manifest,
    models: Models,
) -> Result<Comparison> {
    let mut comparison = manifest.comparison.clone();
    let mut is_changed = false;
    for key in ["part", "unordered", "extra-members"] {
        match (key, cell(key)) {
            (_, None) => continue,
            ("part", Some(NOTHING)) => comparison.0.remove(key),
            ("part", Some(part)) => comparison.0.insert(key.to_owned(), part.into()),
            (_, Some(list)) => comparison.0.insert(key.to_owned(), items(list).into()),
        };
        is_changed = true;
    }
    if is_changed {
        let what = "`extra-members`, `part` and `unordered`";
        check_options(manifest.model, &comparison, what, models)?;
    }
    Ok(comparison)
}

fn http_status(cell: &str, manifest: &Manifest) -> Result<u16> {
    ensure!(
        manifest.sends_requests,
        "`http-status` needs `input = \"request\"` in the manifest"
    );
    // A column with gaps comes back from some tools as decimals.
    let status = cell.strip_suffix(".0").unwrap_or(cell).parse().ok();
    status
        .filter(|status| (400..500).contains(status))
        .with_context(|| {
            format!(
                "`http-status` is `{cell}`, but must be the 4xx status that refuses the request"
            )
        })
}

/// Other columns are the author's own, but one that is nearly ours would be ignored by mistake.
fn misspelt(column: &str) -> Option<String> {
    let meant = *similar::get_close_matches(column, &COLUMNS, 1, 0.75).first()?;
    (meant != column)
        .then(|| format!("the column `{column}` is ignored; is it meant to be `{meant}`?"))
}

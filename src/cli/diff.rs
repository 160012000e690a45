//! `cxtm diff`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use base::byte_diff::labelled_diff;
use base::text::{counted, one_line};
use model::Form;

use super::Status;
use super::document::{Document, Kind};
use super::form_options::FormOptions;
use super::input::InputOptions;

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Each topic map is read with its own location as its base. A canonical form is compared as it is written.
--syntax applies to both inputs, or names one for each: --syntax ctm,cxtm
JSON is compared as values. RDF is compared up to the renaming of blank nodes,
and both inputs are read under the first one's address."
)]
pub(super) struct Args {
    /// The expected document; `-` is standard input
    #[arg(value_name = "A")]
    expected: PathBuf,
    /// The document to compare with it
    #[arg(value_name = "B")]
    found: PathBuf,
    /// Show a diff of the canonical bytes instead of an explanation
    #[arg(long)]
    bytes: bool,
    /// List at most this many differences; all are counted
    #[arg(
        long,
        value_name = "N",
        default_value_t = 100,
        conflicts_with = "bytes"
    )]
    limit: usize,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    options: FormOptions,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let progress = super::progress::spinner("reading");
    let documents = args.load()?;
    let kind = common_kind(&documents)?;
    let are_both_forms = documents.iter().all(Document::is_form);
    let forms = args.read(documents, kind)?;
    progress.set_message("comparing");
    let differences = if forms[0].is_same_as(&forms[1]) {
        // Two copies of something that is no canonical form are not the same map.
        if are_both_forms {
            kind.reader.compare(forms.each_ref(), 0)?;
        }
        None
    } else {
        args.describe(&forms, kind)?
    };
    drop(progress);

    for warning in forms.iter().flat_map(|form| &form.warnings) {
        super::warn(warning);
    }
    let mut out = anstream::stdout().lock();
    if let Some(differences) = differences {
        write!(out, "{differences}")?;
        return Ok(Status::Failure);
    }
    let [a, b] = forms.each_ref().map(|form| one_line(&form.name));
    writeln!(out, "{a} and {b} are the same {}", kind.content.noun)?;
    Ok(Status::Success)
}

impl Args {
    fn load(&self) -> Result<[Document<'_>; 2]> {
        let paths = [self.expected.as_path(), self.found.as_path()];
        ensure!(
            paths != [Path::new("-"); 2],
            "only one input can come from standard input"
        );
        let ids = self.input.syntax.as_deref();
        let (first, second) = ids
            .map(|ids| ids.split_once(',').unwrap_or((ids, ids)))
            .unzip();
        let (expected, found) = rayon::join(
            || Document::load(paths[0], first.map(str::trim), &self.input),
            || Document::load(paths[1], second.map(str::trim), &self.input),
        );
        Ok([expected?, found?])
    }

    fn read(&self, [expected, found]: [Document<'_>; 2], kind: Kind) -> Result<[Form; 2]> {
        let comparison = self.options.comparison(kind.model)?;
        // Where results are not written relative to a base, two documents must share one.
        let first_source = if expected.is_form() {
            found.path
        } else {
            expected.path
        };
        let shared_address = kind.model.profile().default_base.map(|_| first_source);
        let read = |document: Document<'_>, other: Option<Kind>| {
            if document.is_form() && comparison.settings().is_empty() {
                return Ok(document.into_written_form());
            }
            let base = self
                .input
                .base_of(shared_address.unwrap_or(document.path))?;
            let other = other.map(|it| it.content);
            document.read(kind.reader, &base, &self.input, &comparison, other)
        };
        let kinds = (expected.kind, found.kind);
        let (expected, found) = rayon::join(|| read(expected, kinds.1), || read(found, kinds.0));
        Ok([expected?, found?])
    }

    /// What to print for two forms whose bytes differ, unless only their versions do.
    fn describe(&self, [expected, found]: &[Form; 2], kind: Kind) -> Result<Option<String>> {
        let byte_diff = || {
            labelled_diff(
                [&expected.name, &found.name],
                &expected.bytes(),
                &found.bytes(),
            )
        };
        if self.bytes {
            return Ok(Some(byte_diff()));
        }
        let Some(explanation) = kind.reader.compare([expected, found], self.limit)? else {
            let is_earlier = |old: &Form, new: &Form| {
                kind.model.earlier_form(&new.bytes()).as_deref() == Some(&old.bytes())
            };
            if is_earlier(expected, found) || is_earlier(found, expected) {
                return Ok(None);
            }
            let noun = kind.content.noun;
            return Ok(Some(format!(
                "same {noun}, but the canonical form is spelled differently:\n{}",
                byte_diff()
            )));
        };
        let (a, b) = (one_line(&expected.name), one_line(&found.name));
        let count = counted(explanation.count, "difference");
        let detail = explanation.detail();
        Ok(Some(format!("{detail}{b} has {count} from {a}\n")))
    }
}

fn common_kind([expected, found]: &[Document<'_>; 2]) -> Result<Kind> {
    if let (Some(a), Some(b)) = (expected.kind, found.kind)
        && a.model.name() != b.model.name()
    {
        bail!(
            "{} holds a {} and {} a {}, which cannot be compared",
            expected.name,
            a.content.noun,
            found.name,
            b.content.noun
        );
    }
    Ok(expected.kind.or(found.kind).unwrap_or_default())
}

//! Suites and their cases, and the layouts that say where those lie.
//!
//! Nothing here asks an engine or gives a verdict.
//!
//! Use it through the crate `cxtm`: nothing here is promised.

#![allow(missing_docs, reason = "only the kit's other crates use this one")]

mod case;
mod case_list;
mod catalog;
mod digest;
mod disguise;
mod evidence;
mod expect;
pub mod folders;
mod kit;
mod lint;
mod manifest;
mod notes;
mod preset;
mod protect;
mod selection;
mod sheet;
mod tree;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};

pub use case::{Case, CaseInput, CaseKind, Content, Notes, Obstacle, RequestCase, Source};
pub use catalog::{Catalog, Edition, EmbeddedFiles};
pub use disguise::Disguise;
pub use expect::{Expect, Expected, Results, Validity};
pub use kit::{Export, ExportedCase, Kit, Layout, Origin, Recognizer, Root};
pub use manifest::Manifest;
pub use preset::{Preset, Yielded, exported};
pub use selection::{Pattern, Selected, Selection, Shard, file_name};

use model::{CANONICAL, Comparison, Output, Question, Response};
pub use tree::Bytes;

/// The vocabulary of tags: in `suites/`, or at the top of the public layout.
pub const TAGS: &str = "tags.txt";

pub struct Suite {
    pub id: String,
    pub manifest: Manifest,
    /// Only a built-in suite has one.
    pub edition: Option<Edition>,
    /// Whether it is what an earlier release made of the same manifest, which only an audit needs.
    pub is_superseded: bool,
    /// Sorted by id, which puts those in `in` first. The layout may hold them too.
    pub cases: Arc<Vec<Case>>,
    /// What is odd about the suite without stopping it from being run.
    pub warnings: Vec<String>,
    /// The files that look like cases and are not run, a sentence each. They make a run partial.
    pub not_run: Vec<String>,
    /// How many cases its preset takes out on purpose.
    pub excepted: usize,
    /// Whether it compares no output, although its model has results.
    pub is_verdict_only: bool,
    /// The manifest that lists its cases, where another may list more of them.
    pub part: Option<String>,
    /// The options for comparing that come from the user, and not from the suite or the kit.
    pub users_options: Comparison,
    /// The files among the cases that are there to be included, each with its name in the digest.
    pub companions: Vec<(String, Source)>,
    /// The path of the case list and whether it exists, in a layout that has one.
    pub case_list: Option<(String, bool)>,
    survey: disguise::Survey,
}

impl Suite {
    /// A suite that has nothing but its cases.
    pub fn new(id: &str, manifest: Manifest, cases: impl Into<Arc<Vec<Case>>>) -> Self {
        Self {
            id: id.to_owned(),
            manifest,
            edition: None,
            is_superseded: false,
            cases: cases.into(),
            warnings: Vec::new(),
            not_run: Vec::new(),
            excepted: 0,
            is_verdict_only: false,
            part: None,
            users_options: Comparison::default(),
            companions: Vec::new(),
            case_list: None,
            survey: disguise::Survey::default(),
        }
    }

    pub fn case(&self, id: &str) -> Option<&Case> {
        let index = self.cases.binary_search_by(|case| case.id.as_str().cmp(id));
        Some(&self.cases[index.ok()?])
    }

    /// Why the suite has no cases, if it has none.
    fn why_empty(&self) -> Option<String> {
        self.cases.is_empty().then(|| {
            let extensions = self.manifest.extensions.join(" or .");
            format!(
                "the suite {} has no cases: none of its inputs ends in .{extensions}",
                self.id
            )
        })
    }

    /// The question of a case whose first input is `content`. It lacks the other inputs, and has
    /// the case's own name and base, which an engine gets only as a [`Disguise`] allows.
    pub fn question<'a>(&'a self, case: &'a Case, content: &'a [u8]) -> Question<'a> {
        let Manifest { model, syntax, .. } = &self.manifest;
        let root = case.input().folder.root().unwrap_or(Path::new(""));
        Question {
            request_root: case.request.as_ref().map(|_| root),
            base: case.base().or(model.profile().default_base),
            neighbours: Arc::clone(&case.neighbours),
            ignores_output: matches!(case.expect.results, Results::Ignored)
                || !model.profile().has_results,
            format: self.manifest.format,
            required_format: case.expect.format,
            ..Question::new(*model, syntax, case.file_name(), content)
        }
    }

    /// The canonical form of each result that a case allows. An error means that the case is broken.
    pub fn allowed_results(&self, case: &Case) -> Result<Vec<Bytes>> {
        let allowed = case.expect.allowed().iter();
        allowed.map(|it| self.canonical_result(case, it)).collect()
    }

    fn canonical_result(&self, case: &Case, expected: &Expected) -> Result<Bytes> {
        let (model, comparison) = (self.manifest.model, &case.expect.comparison);
        let Expected {
            source,
            format,
            files,
        } = expected;
        let path = source.path();
        if let (Some(files), Some(reader)) = (files, model.reader()) {
            let files: Vec<_> = files
                .iter()
                .map(CaseInput::load)
                .collect::<Result<_, _>>()?;
            return match reader.read_result(&files, comparison) {
                Ok(canonical) => Ok(canonical.into()),
                Err(error) => bail!("the expected result cannot be read: {error:#}"),
            };
        }
        if *format == CANONICAL {
            ensure!(
                source.exists(),
                "the case has no baseline: {path} is missing"
            );
            let bytes = source.load()?;
            ensure!(
                !bytes.is_empty(),
                "the case has no baseline: {path} is empty"
            );
            self.check_baseline(case, &bytes)
                .map_err(|error| anyhow!("the baseline {path} {error}"))?;
            return Ok(bytes);
        }
        ensure!(
            source.exists(),
            "the case has no expected result: {path} is missing"
        );
        let output = Output {
            base: self.question(case, &[]).base_in_memory(),
            ..Output::new(source.load()?.into_owned(), format)
        };
        let Response::Accepted(output) = model.accept(output) else {
            bail!("{path} cannot be read as {format}");
        };
        let canonical = match model.canonicalize(&output, comparison, None) {
            Ok(canonical) => canonical.bytes.into_owned(),
            Err(error) => bail!("{path} cannot be an expected result: {error}"),
        };
        let has_crlf = source.part.is_none() && canonical.ends_with(b"\r\n");
        ensure!(
            !has_crlf || self.check_baseline(case, &canonical).is_ok(),
            "{path} has CRLF line ends; if git wrote them, clone again with `-c core.autocrlf=false`, and if they are meant, state `line-ends` under [compare]"
        );
        Ok(canonical.into())
    }

    /// Whether a correct engine could match `bytes` as the baseline of a case. The error can follow
    /// the name of the baseline.
    fn check_baseline(&self, case: &Case, bytes: &[u8]) -> Result<()> {
        let comparison = Some(&*case.expect.comparison);
        match self.manifest.model.check_canonical(bytes, comparison) {
            Ok(()) => Ok(()),
            Err(_) if bytes.ends_with(b"\r\n") => bail!(
                "has CRLF line ends; if git wrote them, put `**/baseline/** -text` in .gitattributes, \
                 likewise for in, invalid and fixtures, and check the files out again"
            ),
            Err(error) => bail!("is {error}"),
        }
    }

    /// The files beside a case that are not cases, which it may include.
    pub fn companions_of<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = &'a Source> {
        let files = self.companions.iter().map(|(_, file)| file);
        files.filter(|file| Arc::ptr_eq(&file.folder, &case.input().folder))
    }
}

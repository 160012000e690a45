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
mod evidence;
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

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};

pub use case::{Case, CaseKind, Content, Expected, Input, Obstacle, Source};
pub use catalog::{Catalog, Edition, EmbeddedFiles};
pub use kit::{Export, Kit, Layout, Recognizer, Root};
pub use manifest::Manifest;
pub use preset::Preset;
pub use selection::{Pattern, Selected, Selection, Shard, file_name};

use model::{CANONICAL, Output, Question, Response};
use tree::Bytes;

/// The vocabulary of tags: in `suites/`, or at the top of the public layout.
pub const TAGS: &str = "tags.txt";

pub struct Suite {
    pub id: String,
    pub manifest: Manifest,
    /// Only a built-in suite has one.
    pub edition: Option<Edition>,
    /// Sorted by id, which puts those in `in` first.
    pub cases: Vec<Case>,
    /// What is odd about the suite without stopping it from being run.
    pub warnings: Vec<String>,
    /// The files that look like cases and are not run, a sentence each. They make a run partial.
    pub not_run: Vec<String>,
    /// How many cases its preset takes out on purpose.
    pub excepted: usize,
    /// The files among the cases that are there to be included, each with its name in the digest.
    pub companions: Vec<(String, Source)>,
    /// The path of the case list and whether it exists, in a layout that has one.
    pub case_list: Option<(String, bool)>,
}

impl Suite {
    /// A suite that has nothing but its cases.
    pub fn new(id: &str, manifest: Manifest, cases: Vec<Case>) -> Self {
        Self {
            id: id.to_owned(),
            manifest,
            edition: None,
            cases,
            warnings: Vec::new(),
            not_run: Vec::new(),
            excepted: 0,
            companions: Vec::new(),
            case_list: None,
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

    /// What an engine is told about a case, whose first input is `content`. It lacks the others.
    pub fn question<'a>(&'a self, case: &'a Case, content: &'a [u8]) -> Question<'a> {
        Question {
            model: self.manifest.model,
            syntax: &self.manifest.syntax,
            is_request: self.manifest.sends_requests,
            root: case.input.folder.root(),
            name: case.file_name(),
            content,
            base: case.base.as_deref().or(self.manifest.model.default_base()),
            neighbours: Arc::clone(&case.neighbours),
            inputs: &[],
            is_verdict_only: self.manifest.is_verdict_only
                || self.manifest.ignores_unexpected_output && case.expected.is_none(),
            format: self.manifest.format,
        }
    }

    /// The canonical form of what a case expects, if it expects a result. An error means that the
    /// case is broken.
    pub fn expected(&self, case: &Case) -> Result<Option<Bytes>> {
        let Some(Expected {
            source,
            format,
            files,
        }) = &case.expected
        else {
            return Ok(None);
        };
        let path = source.path();
        if let Some(files) = files {
            let files = files
                .iter()
                .map(Input::load)
                .collect::<Result<Vec<_>, _>>()?;
            return match self
                .manifest
                .model
                .canonicalize_files(&files, &case.comparison)
            {
                Ok(canonical) => Ok(Some(canonical.into())),
                Err(error) => bail!("the expected result cannot be read: {error:#}"),
            };
        }
        let what = if *format == CANONICAL {
            "baseline"
        } else {
            "expected result"
        };
        ensure!(source.exists(), "the case has no {what}: {path} is missing");
        let bytes = source.load()?;
        if *format == CANONICAL {
            ensure!(
                !bytes.is_empty(),
                "the case has no baseline: {path} is empty"
            );
            self.check_baseline(case, &bytes)
                .map_err(|error| anyhow!("the baseline {path} {error}"))?;
            return Ok(Some(bytes));
        }
        let (model, base) = (
            self.manifest.model,
            self.question(case, &[]).base_in_memory(),
        );
        let output = Output {
            format,
            ..Output::canonical(bytes.into_owned())
        };
        let Response::Accepted(output) = model.accept(output, &base) else {
            bail!("{path} cannot be read as {format}");
        };
        match model.canonicalize(&output, &case.comparison, None) {
            Ok(canonical)
                if source.part.is_none()
                    && canonical.ends_with(b"\r\n")
                    && self.check_baseline(case, &canonical).is_err() =>
            {
                bail!(
                    "{path} has CRLF line ends; if git wrote them, clone again with `-c core.autocrlf=false`, and if they are meant, state `line-ends` under [compare]"
                )
            }
            Ok(canonical) => Ok(Some(canonical.into_owned().into())),
            Err(error) => bail!("{path} is no expected result: {error}"),
        }
    }

    /// Whether a correct engine could match `bytes` as the baseline of a case. The error can follow
    /// the name of the baseline.
    pub fn check_baseline(&self, case: &Case, bytes: &[u8]) -> Result<()> {
        let Manifest {
            model,
            sends_requests,
            ..
        } = self.manifest;
        match model.check_baseline(bytes, &case.comparison, sends_requests) {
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
        files.filter(|file| Arc::ptr_eq(&file.folder, &case.input.folder))
    }
}

//! Making one case from a preset's keys.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use percent_encoding::utf8_percent_encode;

use super::discovery::Found;
use super::file::File;
use super::place::{Condition, Piece, Place, Template};
use super::scope::{Files, Located, Scope};
use crate::{
    Case, CaseInput, CaseKind, Content, Expect, Expected, Manifest, Notes, RequestCase, Results,
};
use base::Digest;
use base::text::NOT_IN_IRI;

pub(super) struct Builder<'a> {
    pub file: &'a File,
    /// The suite of a case, unless the preset says.
    pub suite: &'a str,
    pub manifest: &'a Manifest,
    pub expected_format: &'static str,
}

impl Builder<'_> {
    /// The case in a scope and its suite, unless the preset excepts it. Either way `answer_files`
    /// gains the files that tell its answer.
    pub(super) fn build(
        &self,
        scope: &Scope<'_>,
        kind: CaseKind,
        short_path: &str,
        answer_files: &mut BTreeSet<String>,
    ) -> Result<Option<(String, Case)>> {
        let keys = &self.file.cases;
        let any = |conditions: &[Condition]| {
            conditions
                .iter()
                .try_fold(false, |any, it| anyhow::Ok(any || scope.holds(it)?))
        };
        let markers = keys.invalid_if.iter().map(|it| &it.place);
        let answers = keys
            .expected
            .iter()
            .chain(markers)
            .map(|place| scope.locate(place));
        let answers = answers.collect::<Result<Vec<_>>>()?;
        let expected = first_found(&answers[..keys.expected.len()]);
        answer_files.extend(answers.iter().filter_map(|it| it.path.clone()));
        if any(&keys.except_if)? {
            return Ok(None);
        }
        let kind = match kind {
            _ if any(&keys.invalid_if)? => CaseKind::Invalid,
            // A result that is there is never thrown away.
            _ if expected.is_some_and(|it| it.source.exists()) => kind,
            CaseKind::Valid if any(&keys.smoke_if)? => CaseKind::Smoke,
            kind => kind,
        };
        let inputs = self.inputs(scope, &answers)?;

        let required = |key: &str, templates: &[Template]| match templates {
            [] => Ok(None),
            _ => {
                let filled = scope.fill_first(templates)?.filter(|it| !it.is_empty());
                filled.map(Some).with_context(|| {
                    format!(
                        "`{key}` comes to nothing here, so it or `each` points at the wrong place"
                    )
                })
            }
        };
        let suite = required("suite", &keys.suite)?.unwrap_or_else(|| self.suite.to_owned());
        ensure!(
            !suite.contains('/'),
            "`suite` comes to `{suite}`, but cannot hold a `/`"
        );
        let name = match required("name", &keys.name)? {
            Some(name) => name.trim_end_matches('/').to_owned(),
            None if keys.each.is_empty() => short_path.to_owned(),
            // A position in the file would change when a case is added before this one.
            None => {
                let digests = inputs.iter().filter_map(|it| it.source()?.digest());
                let digest = Digest::of(String::from_iter(digests.map(|it| it.to_string())));
                format!(
                    "{short_path}/{}",
                    digest.short().rsplit(':').next().unwrap_or_default()
                )
            }
        };
        let results = match expected {
            Some(it) if kind == CaseKind::Valid => {
                Results::only(Expected::new(it.source.clone(), self.expected_format))
            }
            Some(_) if !self.manifest.sends_requests => Results::Readable,
            _ => Results::Ignored,
        };
        let check = scope.fill_first(&keys.reason)?;
        let expect = Expect {
            check: check
                .filter(|_| kind == CaseKind::Invalid)
                .map(|it| it.to_lowercase()),
            comparison: self.manifest.comparison.clone(),
            ..Expect::new(kind, results)
        };
        let case = Case {
            request: self.manifest.sends_requests.then(RequestCase::default),
            notes: Notes {
                description: scope.fill_first(&keys.description)?.unwrap_or_default(),
                tags: tags(scope, &keys.tags)?,
                spec: scope.fill_first(&keys.spec)?,
                criterion: scope.fill_first(&keys.criterion)?,
                is_smoke: kind == CaseKind::Smoke,
                ..Notes::default()
            },
            ..Case::new(format!("{suite}/{}/{name}", kind.side()), inputs, expect)
        };
        Ok(Some((suite, case)))
    }

    fn inputs(&self, scope: &Scope<'_>, answers: &[Located]) -> Result<Vec<CaseInput>> {
        let keys = &self.file.cases;
        let mut inputs: Vec<CaseInput> = Vec::new();
        for (name, places) in &self.file.inputs {
            let is_first = inputs.is_empty();
            let content = match &places[..] {
                [Place::Folder(path)] => {
                    let path = scope.fill_path(path)?.unwrap_or_default();
                    let folder = scope.files.folder(&path)?;
                    ensure!(
                        !folder.files().is_empty(),
                        "the folder {path}/ of the input `{name}` is missing or empty"
                    );
                    Content::Folder(folder)
                }
                _ => {
                    let choices = places.iter().map(|place| scope.locate(place));
                    let choices = choices.collect::<Result<Vec<_>>>()?;
                    let located = first_found(&choices).context("an input has no place")?;
                    if let Some(answer) = answers.iter().find(|it| it.overlaps(located)) {
                        anyhow::bail!(
                            "the input `{name}` would hand the engine {}, which tells the answer; under [inputs], name only the parts that it is to read",
                            answer.source.path()
                        );
                    }
                    // The suite's own name for a file often tells whether it is valid.
                    let usual = self.manifest.extensions.first().filter(|_| is_first);
                    let extension = usual
                        .or(located.extension.as_ref())
                        .map_or("txt", String::as_str);
                    let chosen = scope.fill_first(if is_first { &keys.file_name } else { &[] })?;
                    Content::File {
                        file_name: chosen.unwrap_or_else(|| format!("{name}.{extension}")),
                        source: located.source.clone(),
                    }
                }
            };
            let templates = match self.file.bases.get(name) {
                Some(template) => std::slice::from_ref(template),
                None if is_first => &keys.base,
                None => &[],
            };
            let (mut base, mut base_is_address) = (None, false);
            for template in templates {
                if let Some(text) = scope.fill(template)? {
                    (base, base_is_address) = (Some(iri(&text)?), names_the_case(template));
                    break;
                }
            }
            inputs.push(CaseInput {
                name: Some(name.to_owned()),
                base,
                base_is_address,
                content,
            });
        }
        Ok(inputs)
    }

    /// Gives each case the files that `beside` matches from the folder of its first input, but
    /// none that tells an answer.
    pub(super) fn add_files_beside(
        &self,
        files: &Files<'_>,
        found: &mut Found,
        answers: &BTreeSet<String>,
    ) -> Result<()> {
        let globs = &self.file.cases.beside;
        let mut by_folder = BTreeMap::new();
        let cases = found.suites.values_mut().flat_map(BTreeMap::values_mut);
        for case in cases.filter(|_| !globs.is_empty()) {
            let folder = files.folder(case.input().folder.path_of("").trim_end_matches('/'))?;
            let is_wanted = |name: &&String| {
                let path = folder.path_of(name);
                globs.iter().any(|it| it.matches(name))
                    && !answers.contains(&path)
                    && !self.file.cases.excepts(&path)
            };
            let names: &Vec<String> = by_folder
                .entry(folder.path_of(""))
                .or_insert_with(|| folder.files().iter().filter(is_wanted).cloned().collect());
            let own = case.input().name.clone();
            let others = names.iter().filter(|name| **name != own);
            case.inputs.extend(others.map(|name| CaseInput {
                name: Some("beside".to_owned()),
                base: None,
                base_is_address: false,
                content: Content::File {
                    file_name: name.clone(),
                    source: files.source(&folder.path_of(name)),
                },
            }));
        }
        Ok(())
    }
}

/// The first of some choices that exists, or else the first.
fn first_found(choices: &[Located]) -> Option<&Located> {
    choices.iter().min_by_key(|it| !it.source.exists())
}

/// Whether a template puts the case's path or key after some start. A key alone is data.
fn names_the_case(template: &Template) -> bool {
    let mut pieces = template.0.iter().skip(1);
    pieces.any(|piece| matches!(piece, Piece::Variable(_) | Piece::Capture(_)))
}

fn iri(text: &str) -> Result<String> {
    let iri = utf8_percent_encode(text, NOT_IN_IRI).to_string();
    oxiri::Iri::parse(iri.as_str())
        .with_context(|| format!("the base `{text}` is not an absolute IRI"))?;
    Ok(iri)
}

/// A template gives a tag for each folder of a path, or for each string of a JSON array.
fn tags(scope: &Scope<'_>, templates: &[Template]) -> Result<Vec<String>> {
    let mut tags = indexmap::IndexSet::new();
    for template in templates {
        let text = scope.fill(template)?.unwrap_or_default().to_lowercase();
        let parts: Vec<String> = serde_json::from_str(&text)
            .unwrap_or_else(|_| text.split(['/', ',', '\n']).map(str::to_owned).collect());
        let words = parts
            .iter()
            .map(|part| Vec::from_iter(part.split_whitespace()).join("-"));
        tags.extend(words.filter(|tag| !matches!(tag.as_str(), "" | ".")));
    }
    Ok(Vec::from_iter(tags))
}

//! Making one case from a preset's keys.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::file::File;
use super::files::Files;
use super::found::Found;
use super::naming::{check_suite_id, iri, name_by_inputs, tags};
use super::place::{Piece, Place, Template};
use super::scope::{Located, Scope};
use super::settings::Settings;
use crate::{Case, CaseInput, CaseKind, Content, Expect, Expected, Notes, Results};

pub(super) struct Builder<'a> {
    pub file: &'a File,
    pub suite: &'a str,
    pub settings: &'a Settings,
}

/// An input overlaps an answer. This is the preset's fault, and not that of one case.
#[derive(Debug, thiserror::Error)]
#[error(
    "the input `{input}` would give the engine {answer}, which reveals the answer; under [inputs], name only the parts that it should read, or else say `round-trip = true`"
)]
pub(super) struct TellsAnswer {
    input: String,
    answer: String,
}

/// The suite of the case in a scope, if the preset sorts its cases into suites.
pub(super) fn suite_of(scope: &Scope<'_>, file: &File) -> Result<Option<String>> {
    let suite = required(scope, "suite", &file.cases.suite)?;
    suite.as_deref().map(check_suite_id).transpose()?;
    Ok(suite)
}

/// The text of a key that the preset may leave out, but that must not come to nothing.
fn required(scope: &Scope<'_>, key: &str, templates: &[Template]) -> Result<Option<String>> {
    if templates.is_empty() {
        return Ok(None);
    }
    let filled = scope.fill_first(templates)?.filter(|it| !it.is_empty());
    filled.map(Some).with_context(|| {
        format!("`{key}` finds nothing here, so it or `each` points at the wrong location")
    })
}

/// Where the expected result of the case in a scope may be, and then its markers.
pub(super) fn answers(scope: &Scope<'_>, file: &File) -> Result<Vec<Located>> {
    let markers = file.cases.invalid_if.iter().map(|it| &it.place);
    let places = file.cases.expected.iter().chain(markers);
    places.map(|place| scope.locate(place)).collect()
}

impl Builder<'_> {
    /// The case in a scope, given its [`answers`].
    pub(super) fn build(
        &self,
        scope: &Scope<'_>,
        kind: CaseKind,
        short_path: &str,
        answers: &[Located],
    ) -> Result<Case> {
        let (keys, manifest) = (&self.file.cases, &self.settings.manifest);
        let (choices, markers) = answers.split_at(keys.expected.len());
        let expected = first_found(choices);
        let kind = match kind {
            _ if scope.any_holds(&keys.invalid_if)? => CaseKind::Invalid,
            // A result that is there is never thrown away.
            _ if expected.is_some_and(|it| it.source.exists()) => kind,
            CaseKind::Valid if scope.any_holds(&keys.smoke_if)? => CaseKind::Smoke,
            kind => kind,
        };
        let inputs = self.inputs(scope, if keys.round_trip { markers } else { answers })?;
        let name = match required(scope, "name", &keys.name)? {
            Some(name) => name.trim_end_matches('/').to_owned(),
            None if keys.each.is_empty() => short_path.to_owned(),
            None => name_by_inputs(short_path, &inputs),
        };
        let own_input = inputs[0].source().filter(|_| keys.round_trip);
        let results = match expected.map(|it| &it.source).or(own_input) {
            Some(source) if kind == CaseKind::Valid => {
                Results::only(Expected::new(source.clone(), self.settings.expected_format))
            }
            Some(_) if !manifest.sends_requests => Results::Readable,
            _ => Results::Ignored,
        };
        let mut tag_texts = Vec::new();
        for template in keys.tags.iter() {
            tag_texts.extend(scope.fill(template)?);
        }
        let check = scope.fill_first(&keys.reason)?;
        let expect = Expect {
            check: check
                .filter(|_| kind == CaseKind::Invalid)
                .map(|it| it.to_lowercase()),
            comparison: Arc::clone(&self.settings.comparison),
            ..Expect::new(kind, results)
        };
        Ok(Case {
            request: manifest.sends_requests.then(Box::default),
            notes: Arc::new(Notes {
                description: scope.fill_first(&keys.description)?.unwrap_or_default(),
                tags: tags(&tag_texts),
                spec: scope.fill_first(&keys.spec)?,
                criterion: scope.fill_first(&keys.criterion)?,
                is_smoke: kind == CaseKind::Smoke,
                is_round_trip: keys.round_trip && kind == CaseKind::Valid,
                ..Notes::default()
            }),
            ..Case::new(
                format!("{}/{}/{name}", self.suite, kind.side()),
                inputs,
                expect,
            )
        })
    }

    fn inputs(&self, scope: &Scope<'_>, answers: &[Located]) -> Result<Vec<CaseInput>> {
        let keys = &self.file.cases;
        let mut inputs = Vec::with_capacity(self.file.inputs.len());
        for (name, places) in &self.file.inputs {
            let is_first = inputs.is_empty();
            let content = match &places[..] {
                [Place::Folder(path)] => {
                    let path = scope.fill_path(path)?.unwrap_or_default();
                    Content::Folder(scope.files.input_folder(&path, name)?)
                }
                _ => {
                    let choices = places.iter().map(|place| scope.locate(place));
                    let choices = choices.collect::<Result<Vec<_>>>()?;
                    let located = first_found(&choices).context("an input has no location")?;
                    if let Some(answer) = answers.iter().find(|it| it.overlaps(located)) {
                        let (input, answer) = (name.clone(), answer.source.path());
                        return Err(TellsAnswer { input, answer }.into());
                    }
                    // The suite's own name for a file often tells whether it is valid.
                    let usual = self
                        .settings
                        .manifest
                        .extensions
                        .first()
                        .filter(|_| is_first);
                    let extension = usual
                        .or(located.extension.as_ref())
                        .map_or("txt", String::as_str);
                    let chosen = scope.fill_first(if is_first { &keys.file_name } else { &[] })?;
                    Content::File {
                        file_name: chosen
                            .unwrap_or_else(|| format!("{name}.{extension}"))
                            .into(),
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
                name: Some(name.as_str().into()),
                base,
                base_is_address,
                content,
            });
        }
        Ok(inputs)
    }
}

/// Gives each case the files that `beside` matches from the folder of its first input, but none
/// that tells an answer.
pub(super) fn add_files_beside(file: &File, files: &Files<'_>, found: &mut Found) -> Result<()> {
    let (globs, answers) = (&file.cases.beside, &found.answer_files);
    let mut by_folder = BTreeMap::new();
    let cases = found.suites.values_mut().flatten();
    for case in cases.filter(|_| !globs.is_empty()) {
        let folder = files.folder(case.input().folder.path_of("").trim_end_matches('/'))?;
        let is_wanted = |name: &&String| {
            let path = folder.path_of(name);
            globs.iter().any(|it| it.matches(name))
                && !answers.contains(&path)
                && !file.cases.excepts(&path)
        };
        let names: &Vec<String> = by_folder
            .entry(folder.path_of(""))
            .or_insert_with(|| folder.files().iter().filter(is_wanted).cloned().collect());
        let own = case.input().name.clone();
        for name in names.iter().filter(|name| **name != own) {
            let content = Content::File {
                file_name: name.as_str().into(),
                source: files.source(&folder.path_of(name)),
            };
            case.inputs.push(CaseInput::named("beside", content));
        }
    }
    Ok(())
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

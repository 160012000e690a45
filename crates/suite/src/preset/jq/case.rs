//! Making one case from an object that a program yields.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::inputs::Texts;
use super::members::{Members, label, option};
use super::meter::Lease;
use super::value::Value;
use crate::manifest::check_options;
use crate::preset::found::{Found, Search};
use crate::preset::naming::{check_suite_id, name_by_inputs, tags};
use crate::preset::settings::Settings;
use crate::{Case, CaseInput, CaseKind, Expect, Expected, Notes, Obstacle, Results, Source};
use model::{Comparison, FIRST_INPUT};

pub(super) struct Maker<'a> {
    pub search: &'a Search<'a>,
    /// The file that the program has read.
    pub path: &'a str,
    /// The same, as a default name starts.
    pub short_path: &'a str,
    pub members: Members,
}

impl Maker<'_> {
    /// A case with a member that is wrong is added as broken. An error is the preset's as a whole.
    pub(super) fn add_to(&self, found: &mut Found, memory: &mut Lease) -> Result<()> {
        match self.members.get("except") {
            None | Some(Value::Bool(false)) => {}
            Some(Value::Bool(true)) => {
                match self.members.text("suite")? {
                    Some(suite) => *found.excepted_from.entry(suite).or_default() += 1,
                    None => found.excepted += 1,
                }
                return Ok(());
            }
            Some(other) => bail!("`except` must be true or false, but is {other}"),
        }
        let file = self.search.files.source(self.path);
        let suite = match self.suite() {
            Ok(suite) => suite,
            Err(error) => {
                self.add_as_broken(None, error, found);
                return Ok(());
            }
        };
        let settings = self.search.settings(&suite)?;
        let mut texts = Texts {
            file,
            memory,
            flaw: None,
        };
        match self.case(&suite, &settings, &mut texts) {
            Ok(case) => {
                memory.grow(size_of_words(&case));
                let results = case.expect.files().into_iter();
                let answers = results.filter(|it| it.part.is_none() && !case.notes.is_round_trip);
                found.answer_files.extend(answers.map(Source::path));
                found.add(suite, case);
            }
            Err(error) => self.add_as_broken(Some(suite), error, found),
        }
        Ok(())
    }

    fn add_as_broken(&self, suite: Option<String>, error: anyhow::Error, found: &mut Found) {
        let name = self.members.text("name").ok().flatten();
        let name = name.as_deref().filter(|it| !it.is_empty());
        // A value does not know its line, so a case without a name is told by how it starts.
        let place = match name {
            Some(_) => self.path.to_owned(),
            None => format!("{}, in the case {}", self.path, self.members),
        };
        let (file, error) = (self.search.files.source(self.path), error.context(place));
        found.add_broken(suite, name.unwrap_or(self.short_path), file, error);
    }

    fn suite(&self) -> Result<String> {
        let suite = self.members.text("suite")?;
        let suite = suite.unwrap_or_else(|| self.search.name.to_owned());
        check_suite_id(&suite)?;
        Ok(suite)
    }

    fn case(&self, suite: &str, settings: &Settings, texts: &mut Texts<'_>) -> Result<Case> {
        let members = &self.members;
        let untested = match members.get("untested") {
            None | Some(Value::Bool(false)) => None,
            Some(Value::Text(why)) if !why.is_empty() => members.text("untested")?,
            Some(other) => bail!("`untested` must say why, but is {other}"),
        };
        let inputs = match (self.inputs(settings, texts), &untested) {
            // What cannot be asked need not have an input.
            (Err(_), Some(_)) => vec![self.input(FIRST_INPUT, &Value::text(""), None, texts)?],
            (inputs, _) => inputs?,
        };
        let verdict = self.verdict()?;
        let is_round_trip = verdict != CaseKind::Invalid && self.is_round_trip()?;
        let mut results = match (verdict, &untested) {
            (CaseKind::Invalid, _) | (_, Some(_)) => Vec::new(),
            _ => self.results(settings, texts)?,
        };
        if is_round_trip && results.is_empty() {
            settings.check_that_results_count()?;
            results.extend(inputs[0].source().cloned());
        }
        if !is_round_trip {
            refuse_telling_inputs(&inputs, &results)?;
        }
        let is_smoke = verdict == CaseKind::Valid && results.is_empty() && settings.has_results;
        let expected = |source| Expected::new(source, settings.expected_format);
        let results = match results.is_empty() {
            true => Results::Ignored,
            false => Results::OneOf(results.into_iter().map(expected).collect()),
        };
        let check = members
            .text("check")?
            .filter(|_| verdict != CaseKind::Valid);
        let expect = Expect {
            check: check.map(|it| it.to_lowercase()),
            comparison: self.comparison(settings)?,
            ..Expect::new(verdict, results)
        };
        let id = format!("{suite}/{}/{}", verdict.side(), self.name(&inputs)?);
        let tag_texts = members.list("tags").into_iter().map(label);
        Ok(Case {
            request: settings.manifest.sends_requests.then(Box::default),
            notes: Arc::new(Notes {
                description: members.text("description")?.unwrap_or_default(),
                tags: tags(&tag_texts.collect::<Result<Vec<_>>>().context("`tags`")?),
                spec: members.text("spec")?,
                criterion: members.text("criterion")?,
                is_smoke: is_smoke && untested.is_none(),
                is_round_trip,
                ..Notes::default()
            }),
            obstacle: untested
                .or(texts.flaw.take())
                .map(|why| Obstacle::Unknown(why).into()),
            ..Case::new(id, inputs, expect)
        })
    }

    fn name(&self, inputs: &[CaseInput]) -> Result<String> {
        let is_whole_file = |it: &Source| it.part.is_none() && it.path() == self.path;
        match self.members.text("name")? {
            Some(name) if name.is_empty() => bail!("`name` is empty"),
            Some(name) => Ok(name),
            None if inputs[0].source().is_some_and(is_whole_file) => Ok(self.short_path.to_owned()),
            None => Ok(name_by_inputs(self.short_path, inputs)),
        }
    }

    fn verdict(&self) -> Result<CaseKind> {
        let Some(verdict) = self.members.given("verdict") else {
            return Ok(CaseKind::Valid);
        };
        match verdict.as_str() {
            Ok("accept") => Ok(CaseKind::Valid),
            Ok("reject") => Ok(CaseKind::Invalid),
            Ok("either") => Ok(CaseKind::Either),
            _ => bail!("`verdict` must be \"accept\", \"reject\" or \"either\", but is {verdict}"),
        }
    }

    fn is_round_trip(&self) -> Result<bool> {
        match self.members.get("round-trip") {
            None => Ok(self.search.file.cases.round_trip),
            Some(Value::Bool(is_one)) => Ok(*is_one),
            Some(other) => bail!("`round-trip` must be true or false, but is {other}"),
        }
    }

    fn comparison(&self, settings: &Settings) -> Result<Arc<Comparison>> {
        let mut comparison = Arc::clone(&settings.comparison);
        let own = self.members.entries("compare")?;
        for (key, value) in own.iter().filter(|(_, value)| !value.is_null()) {
            let value = option(value).context("`compare`")?;
            Arc::make_mut(&mut comparison).0.insert(key.clone(), value);
        }
        if !own.is_empty() {
            let (model, models) = (settings.manifest.model, self.search.files.root.models());
            check_options(model, &comparison, "these options", models).context("`compare`")?;
        }
        Ok(comparison)
    }

    /// The results that the case allows.
    fn results(&self, settings: &Settings, texts: &mut Texts<'_>) -> Result<Vec<Source>> {
        let values = match (self.members.given("expected"), self.members.given("one-of")) {
            (None, None) => return Ok(Vec::new()),
            (None | Some(Value::Null), Some(Value::Array(values))) if !values.is_empty() => values,
            (Some(value), None | Some(Value::Null)) => std::slice::from_ref(value),
            (None, Some(other)) => bail!("`one-of` must be an array of results, but is {other}"),
            _ => bail!("a case has `expected` or `one-of`, and not both"),
        };
        settings.check_that_results_count()?;
        let mut results = Vec::new();
        for (value, number) in values.iter().zip(1..) {
            let name = match values.len() {
                1 => "expected".to_owned(),
                _ => format!("one-of-{number}"),
            };
            results.push(match value {
                Value::Handle(..) => self.source(&name, value, texts)?,
                _ if settings.expects_values() => texts.text(&name, &value.to_raw_json()),
                _ => self.source(&name, value, texts)?,
            });
        }
        Ok(results)
    }
}

/// About how many bytes the names and notes of a case take.
fn size_of_words(case: &Case) -> usize {
    let notes = &case.notes;
    let mut words = vec![&case.id, &case.id, &notes.description];
    words.extend(notes.tags.iter().chain(&notes.spec).chain(&notes.criterion));
    words.iter().map(|it| size_of::<String>() + it.len()).sum()
}

fn refuse_telling_inputs(inputs: &[CaseInput], results: &[Source]) -> Result<()> {
    let files = inputs.iter().filter_map(CaseInput::source);
    for file in files.filter(|it| it.part.is_none()) {
        let path = file.path();
        ensure!(
            !results
                .iter()
                .any(|it| it.part.is_none() && it.path() == path),
            "{path} is an input and also the expected result; if that is meant, say `round-trip = true`"
        );
    }
    Ok(())
}

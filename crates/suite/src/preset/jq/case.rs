//! Making one case from an object that a program yields.

use anyhow::{Context, Result, bail, ensure};

use super::members::{Members, label, option};
use super::meter::{self, Lease};
use super::value::{Handle, Value, text};
use crate::manifest::check_options;
use crate::preset::found::{Found, Search};
use crate::preset::naming::{check_input_name, check_suite_id, iri, name_by_inputs, tags};
use crate::preset::place::within_root;
use crate::preset::settings::Settings;
use crate::{
    Case, CaseInput, CaseKind, Content, Expect, Expected, Notes, Obstacle, RequestCase, Results,
    Source,
};
use model::{Comparison, FIRST_INPUT};

pub(super) struct Maker<'a> {
    pub search: &'a Search<'a>,
    /// The file that the program has read.
    pub path: &'a str,
    /// The same, as a default name starts.
    pub short_path: &'a str,
    pub members: Members,
}

/// The texts of a case, as they are made.
struct Texts<'a> {
    /// The file that they come from.
    file: Source,
    memory: &'a mut Lease,
    /// Why the case cannot be asked, if one of its texts is no Unicode.
    flaw: Option<String>,
}

impl Maker<'_> {
    /// A case with a member that is wrong is added as broken. An error is the preset's as a whole.
    pub(super) fn add_to(&self, found: &mut Found, memory: &mut Lease) -> Result<()> {
        match self.members.get("except") {
            None | Some(Value::Bool(false)) => {}
            Some(Value::Bool(true)) => {
                found.excepted += 1;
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
        let (file, error) = (
            self.search.files.source(self.path),
            error.context(self.path.to_owned()),
        );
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
            Some(_) => members.text("untested")?,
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
            request: (settings.manifest.sends_requests).then(RequestCase::default),
            notes: Notes {
                description: members.text("description")?.unwrap_or_default(),
                tags: tags(&tag_texts.collect::<Result<Vec<_>>>().context("`tags`")?),
                spec: members.text("spec")?,
                criterion: members.text("criterion")?,
                is_smoke: is_smoke && untested.is_none(),
                is_round_trip,
                ..Notes::default()
            },
            obstacle: untested.or(texts.flaw.take()).map(Obstacle::Unknown),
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

    fn comparison(&self, settings: &Settings) -> Result<Comparison> {
        let mut comparison = settings.manifest.comparison.clone();
        let own = self.members.entries("compare")?;
        for (key, value) in own.iter().filter(|(_, value)| !value.is_null()) {
            let value = option(value).context("`compare`")?;
            comparison.0.insert(key.clone(), value);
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

    fn inputs(&self, settings: &Settings, texts: &mut Texts<'_>) -> Result<Vec<CaseInput>> {
        let members = &self.members;
        let mut named = members.entries("inputs")?;
        match members.given("input") {
            Some(input) if named.is_empty() => named.push((FIRST_INPUT.to_owned(), input)),
            Some(_) => bail!("a case has `input` or `inputs`, and not both"),
            None => ensure!(
                !named.is_empty(),
                "the case has neither `input` nor `inputs`"
            ),
        }
        let mut inputs = Vec::new();
        for (name, value) in &named {
            check_input_name(name)?;
            let extension = settings
                .manifest
                .extensions
                .first()
                .filter(|_| inputs.is_empty());
            inputs.push(self.input(name, value, extension, texts)?);
        }
        let Content::File { file_name, .. } = &mut inputs[0].content else {
            bail!("a folder cannot be the first input");
        };
        if let Some(name) = members.text("file-name")? {
            *file_name = staged_path(&name).context("`file-name`")?;
        }
        self.set_bases(&mut inputs)?;
        inputs.extend(self.files_beside(&inputs[0], texts)?);
        Ok(inputs)
    }

    fn input(
        &self,
        name: &str,
        value: &Value,
        extension: Option<&String>,
        texts: &mut Texts<'_>,
    ) -> Result<CaseInput> {
        let content = match value {
            Value::Handle(Handle::Folder, path) => {
                let path = String::from_utf8_lossy(path);
                Content::Folder(self.search.files.input_folder(&path, name)?)
            }
            _ => {
                let source = self.source(name, value, texts)?;
                let own = std::path::Path::new(&source.name).extension();
                let own = own
                    .and_then(|it| it.to_str())
                    .filter(|_| source.part.is_none());
                let extension = extension.map(String::as_str).or(own).unwrap_or("txt");
                // The suite's own name for a file often tells whether it is valid.
                let file_name = format!("{name}.{extension}");
                Content::File { file_name, source }
            }
        };
        Ok(CaseInput::named(name, content))
    }

    fn set_bases(&self, inputs: &mut [CaseInput]) -> Result<()> {
        let mut bases = self.members.entries("bases")?;
        let first = inputs[0].name.clone().unwrap_or_default();
        bases.extend(self.members.get("base").map(|base| (first, base)));
        for (name, base) in bases.iter().filter(|(_, base)| !base.is_null()) {
            let input = inputs.iter_mut().find(|it| it.name.as_ref() == Some(name));
            let input =
                input.with_context(|| format!("`bases` has `{name}`, which is no input"))?;
            let base = label(base).context("a base")?;
            // A base that ends in the name of the input's file says where that lies, and no more.
            let file = input.source().filter(|it| it.part.is_none());
            input.base_is_address = file.is_some_and(|it| base.ends_with(&format!("/{}", it.name)));
            input.base = Some(iri(&base)?);
        }
        Ok(())
    }

    /// An object says under which path each file is put. A list of files keeps their paths from the
    /// folder of the first input.
    fn files_beside(&self, first: &CaseInput, texts: &mut Texts<'_>) -> Result<Vec<CaseInput>> {
        let mut files = Vec::new();
        if let Some(Value::Object(_)) = self.members.get("beside") {
            for (path, value) in self.members.entries("beside")? {
                let path = staged_path(&path).context("`beside`")?;
                let source = self.source(&path, value, texts)?;
                files.push((path, source));
            }
        } else if let Some(first) = first.source() {
            let folder = first.folder.path_of("");
            for value in self.members.list("beside") {
                ensure!(
                    matches!(value, Value::Handle(Handle::File, _)),
                    "`beside` must be an object or a list of file(PATH), but holds {value}"
                );
                let source = self.source("beside", value, texts)?;
                let path = source.path();
                let name = path.strip_prefix(&folder).with_context(|| {
                    format!(
                        "{path} is not below the input's folder; make `beside` an object of paths"
                    )
                })?;
                if path != first.path() {
                    files.push((name.to_owned(), source));
                }
            }
        }
        let beside =
            |(file_name, source)| CaseInput::named("beside", Content::File { file_name, source });
        Ok(files.into_iter().map(beside).collect())
    }

    /// The bytes that a value stands for in the member or input `name`.
    fn source(&self, name: &str, value: &Value, texts: &mut Texts<'_>) -> Result<Source> {
        /// About what it takes to name a file in a case.
        const SOURCE_SIZE: usize = 256;
        texts.memory.grow(SOURCE_SIZE + 2 * name.len());
        match value {
            Value::Text(text) => Ok(texts.text(name, text)),
            Value::Handle(Handle::Bytes, bytes) => Ok(texts.bytes(name, bytes)),
            Value::Handle(Handle::File, path) => {
                Ok(self.search.files.source(&String::from_utf8_lossy(path)))
            }
            Value::Null => bail!("`{name}` is null; is a key misspelt, or missing from the file?"),
            _ => bail!(
                "`{name}` must be a string or file(PATH), but is {value}; `tojson` makes a string of any value"
            ),
        }
    }
}

impl Texts<'_> {
    fn text(&mut self, name: &str, text: &[u8]) -> Source {
        if let Some(flaw) = text::flaw(text) {
            let why = format!("its text has {flaw}, which Unicode cannot hold");
            self.flaw.get_or_insert(why);
        }
        self.bytes(name, text)
    }

    fn bytes(&mut self, name: &str, bytes: &[u8]) -> Source {
        meter::spend_on_bytes(bytes.len());
        self.memory.grow(size_of::<Source>() + bytes.len());
        Source {
            name: format!("{}#{name}", self.file.name),
            part: Some(bytes.into()),
            ..self.file.clone()
        }
    }
}

/// About how many bytes the names and notes of a case take.
fn size_of_words(case: &Case) -> usize {
    let notes = &case.notes;
    let mut words = vec![&case.id, &case.id, &notes.description];
    words.extend(notes.tags.iter().chain(&notes.spec).chain(&notes.criterion));
    words.iter().map(|it| size_of::<String>() + it.len()).sum()
}

/// A path below the folder in which an engine finds a case's files.
fn staged_path(path: &str) -> Result<String> {
    let inside = within_root(path).ok().filter(|it| !it.is_empty());
    inside.with_context(|| format!("`{path}` is no path within the case's folder"))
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

//! A suite's manifest: what holds for all its cases.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use base::{text, toml_file};
use model::text::Text;
use model::value::HttpAnswers;
use model::{Comparison, JSON, Model, Models, NoOptions};

#[derive(Clone)]
pub struct Manifest {
    pub title: String,
    pub model: &'static dyn Model,
    /// What engines are told the inputs are.
    pub syntax: String,
    /// In lower case, without the dot.
    pub extensions: Vec<String>,
    pub standard: Option<String>,
    /// What the IRIs of the tests start with.
    pub base_iri: Option<String>,
    /// The checks that a row's `reason` may name: the model's, then the suite's own.
    pub checks: Vec<String>,
    /// Whether the inputs are HTTP requests and not documents.
    pub sends_requests: bool,
    /// The format of its results, if an engine may say that it emits one of another model.
    pub format: Option<&'static str>,
    /// The public address of the root, if the user gave one.
    pub published_at: Option<String>,
    pub(super) fixture: Option<String>,
    pub(super) error_members: Vec<String>,
    pub comparison: Comparison,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    #[serde(rename = "format")]
    _format: Option<i64>,
    title: Option<String>,
    model: Option<Spanned<String>>,
    syntax: Option<String>,
    extension: Option<Extensions>,
    standard: Option<String>,
    base_iri: Option<String>,
    checks: Vec<String>,
    input: InputKind,
    fixture: Option<String>,
    error_members: Vec<String>,
    compare: Comparison,

    // These are a preset's, which reads them itself.
    cases: Option<BTreeMap<String, IgnoredAny>>,
    inputs: Option<IgnoredAny>,
    bases: Option<IgnoredAny>,
    emits: Option<IgnoredAny>,
    expected_format: Option<IgnoredAny>,
    landmark: Option<IgnoredAny>,
    repository: Option<IgnoredAny>,
    commit: Option<IgnoredAny>,
    suites: Option<BTreeMap<String, File>>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected an extension such as \"json\", or a list of them"
)]
enum Extensions {
    One(String),
    Many(Vec<String>),
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum InputKind {
    #[default]
    Document,
    Request,
}

impl File {
    /// Puts what a preset says of one suite in place of what it says of all.
    fn take_keys_of(&mut self, own: Self) {
        // The options of one model mean nothing to another.
        if own.model.is_some() && own.model != self.model {
            self.compare = Comparison::default();
        }
        self.compare.0.extend(own.compare.0);
        self.model = own.model.or(self.model.take());
        self.title = own.title.or(self.title.take());
        self.syntax = own.syntax.or(self.syntax.take());
        self.extension = own.extension.or(self.extension.take());
    }
}

impl Manifest {
    pub(super) fn parse(id: &str, bytes: &[u8], models: Models) -> Result<Self> {
        let file: File = toml_file::parse(bytes)?;
        let of_preset = [
            file.cases.as_ref().map(|_| IgnoredAny),
            file.inputs,
            file.bases,
            file.emits,
            file.expected_format,
            file.landmark,
            file.repository,
            file.commit,
            file.suites.as_ref().map(|_| IgnoredAny),
        ];
        ensure!(
            of_preset.iter().all(Option::is_none),
            "it has keys of a preset, such as [cases]; give a preset with --preset"
        );
        Self::with_model(id, file, bytes, models)
    }

    pub(super) fn of_preset(id: &str, bytes: &[u8], models: Models) -> Result<Self> {
        let mut file: File = toml_file::parse(bytes)?;
        ensure!(
            file.cases.is_some(),
            "it has no [cases], to say where they are"
        );
        ensure!(
            file.fixture.is_none() && file.error_members.is_empty(),
            "a preset cannot have a `fixture` or `error-members`"
        );
        if let Some(own) = file.suites.as_mut().and_then(|it| it.remove(id)) {
            file.take_keys_of(own);
        }
        file.title = file.title.map(|title| title.replace("{suite}", id));
        let has_program = file.cases.as_ref().is_some_and(|it| it.contains_key("jq"));
        if has_program && file.model.is_none() {
            return Self::from_file(id, file, &Text, models);
        }
        Self::with_model(id, file, bytes, models)
    }

    fn with_model(id: &str, file: File, bytes: &[u8], models: Models) -> Result<Self> {
        let model = match &file.model {
            Some(name) => models
                .named(name.get_ref())
                .with_context(|| toml_file::line_of(name, bytes))?,
            None => default_model(models)?,
        };
        Self::from_file(id, file, model, models)
    }

    /// For a layout that finds the cases of a syntax by other means than their extension.
    pub fn of_syntax(
        syntax: &str,
        model: &'static dyn Model,
        compare: Comparison,
        models: Models,
    ) -> Result<Self> {
        let file = File {
            syntax: Some(syntax.to_owned()),
            cases: Some(BTreeMap::new()),
            compare,
            ..File::default()
        };
        Self::from_file(syntax, file, model, models)
    }

    /// For a folder of the public suite that we know only by its files.
    pub(super) fn inferred(id: &str, extensions: Vec<String>, models: Models) -> Result<Self> {
        let extension = Some(Extensions::Many(extensions));
        Self::from_file(
            id,
            File {
                extension,
                ..File::default()
            },
            default_model(models)?,
            models,
        )
    }

    /// Whether a file's name has one of the suite's extensions, in any letter case.
    pub(super) fn has_extension(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        let stems = self
            .extensions
            .iter()
            .filter_map(|it| name.strip_suffix(it.as_str()));
        stems.into_iter().any(|stem| stem.ends_with('.'))
    }

    fn from_file(id: &str, file: File, model: &'static dyn Model, models: Models) -> Result<Self> {
        let syntax = file
            .syntax
            .unwrap_or_else(|| model.profile().default_syntax.unwrap_or(id).to_owned());
        let usual_extension = models.extension(&syntax);
        let extensions = match (file.extension, usual_extension) {
            (Some(Extensions::One(extension)), _) => vec![extension],
            (Some(Extensions::Many(extensions)), _) if !extensions.is_empty() => extensions,
            _ if file.cases.is_some() => Vec::new(),
            (None, Some(extension)) => vec![extension.to_owned()],
            _ => bail!(
                "`extension` is missing: it is needed to tell cases apart from the files that they include"
            ),
        };
        let sends_requests = file.input == InputKind::Request;
        ensure!(
            model.has_format(JSON) || !sends_requests,
            "`input = \"request\"` needs a model of JSON answers, such as `model = \"value\"`"
        );
        ensure!(
            sends_requests || file.error_members.is_empty(),
            "`error-members` needs `input = \"request\"`"
        );
        let model = if sends_requests { &HttpAnswers } else { model };
        check_options(model, &file.compare, "these options", models).context("[compare]")?;
        if let Some(iri) = &file.base_iri {
            oxiri::Iri::parse(iri.as_str()).context("`base-iri` is not an absolute IRI")?;
        }
        let own_checks = file.checks.iter().map(|check| check.to_lowercase());
        Ok(Self {
            title: file.title.unwrap_or_else(|| id.to_owned()),
            model,
            syntax,
            extensions: (extensions.iter())
                .map(|extension| extension.trim_start_matches(['*', '.']).to_lowercase())
                .collect(),
            standard: file.standard,
            base_iri: file.base_iri,
            checks: model
                .checks()
                .map(str::to_owned)
                .chain(own_checks)
                .collect(),
            sends_requests,
            format: None,
            published_at: None,
            fixture: file.fixture,
            error_members: file.error_members,
            comparison: file.compare,
        })
    }
}

/// Whether a model takes these options. If it has none at all, the error says that `what` needs
/// a model that does.
pub(super) fn check_options(
    model: &'static dyn Model,
    comparison: &Comparison,
    what: &str,
    models: Models,
) -> Result<()> {
    match model.check_options(comparison) {
        Err(error) if error.is::<NoOptions>() => {}
        checked => return checked.map(drop),
    }
    let takers = models
        .iter()
        .filter(|it| it.check_options(comparison).is_ok());
    let takers = Vec::from_iter(takers.map(|it| format!("`model = \"{}\"`", it.name())));
    ensure!(
        !takers.is_empty(),
        "the model {} has no options",
        model.name()
    );
    bail!("{what} need {} in the manifest", text::one_of(&takers))
}

/// The model of a manifest that names none, which version 1 of the format lays down.
fn default_model(models: Models) -> Result<&'static dyn Model> {
    models
        .named("topic-maps")
        .context("without `model`, a suite needs the feature `topic-maps` of cxtm")
}

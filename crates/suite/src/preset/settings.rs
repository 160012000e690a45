//! What a preset lays down for all the cases of one suite.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::Preset;
use super::file::{File, SuiteKeys};
use crate::Manifest;
use model::{CANONICAL, Comparison, Models};

pub(super) const NEEDS_MODEL: &str =
    "`expected` needs a `model`: \"value\" compares JSON, and \"text\" anything else";

pub(super) struct Settings {
    pub manifest: Manifest,
    /// That of the manifest, for the cases to share.
    pub comparison: Arc<Comparison>,
    /// Whether its cases can have expected results.
    pub has_results: bool,
    pub expected_format: &'static str,
    emits: &'static str,
    #[cfg_attr(not(feature = "jq"), allow(dead_code))]
    has_model: bool,
}

impl Settings {
    pub(super) fn of(preset: &Preset, file: &File, suite: &str, models: Models) -> Result<Self> {
        let Some(own) = file.suites.get(suite) else {
            return Self::with_keys(
                preset.manifest(suite, models)?,
                file,
                &SuiteKeys::default(),
                models,
            );
        };
        let manifest = preset.manifest(suite, models);
        let settings = manifest.and_then(|it| Self::with_keys(it, file, own, models));
        let mut settings = settings.with_context(|| format!("[suites.{suite}]"))?;
        // An engine names one format for a whole run, which cannot fit the suites of every model.
        settings.manifest.format = Some(settings.emits).filter(|it| *it != CANONICAL);
        Ok(settings)
    }

    /// What an engine emits, unless it says. This also checks the keys of each suite.
    pub(super) fn usual_output(
        preset: &Preset,
        file: &File,
        models: Models,
    ) -> Result<&'static str> {
        // No suite has an empty id, so this gives the preset's own keys.
        let mut formats = vec![Self::of(preset, file, "", models)?.emits];
        for suite in file.suites.keys() {
            formats.push(Self::of(preset, file, suite, models)?.emits);
        }
        let is_chosen = |it: &&str| *it != CANONICAL || file.emits.is_some();
        Ok(formats.into_iter().find(is_chosen).unwrap_or(CANONICAL))
    }

    fn with_keys(manifest: Manifest, file: &File, own: &SuiteKeys, models: Models) -> Result<Self> {
        let (keys, model) = (&file.cases, manifest.model);
        let has_model = own.model.is_some() || file.model.is_some();
        let names_results = !keys.expected.is_empty() || keys.round_trip;
        ensure!(
            !names_results || !keys.verdict_only,
            "`verdict-only` cannot be used with `expected` or `round-trip`"
        );
        ensure!(
            !keys.round_trip || has_model,
            "`round-trip` needs a `model`"
        );
        let has_results =
            names_results || file.program.is_some() && has_model && !keys.verdict_only;
        let keeps_model = own.model.is_none() || own.model == file.model;
        let format = |key: &str, own: &Option<String>, common: &Option<String>| match own
            .as_ref()
            .or(common.as_ref().filter(|_| keeps_model))
        {
            None => {
                let usual = model.formats().iter().find(|it| !it.is_dump);
                Ok(usual
                    .filter(|_| has_results)
                    .map_or(CANONICAL, |it| it.name))
            }
            Some(name) if model.has_format(name) => Ok(models.format(name)?.name),
            Some(name) => bail!(
                "`{key}` is {name}, which the model {} does not read",
                model.name()
            ),
        };
        Ok(Self {
            comparison: Arc::new(manifest.comparison.clone()),
            expected_format: format(
                "expected-format",
                &own.expected_format,
                &file.expected_format,
            )?,
            emits: format("emits", &own.emits, &file.emits)?,
            manifest,
            has_results,
            has_model,
        })
    }
}

#[cfg(feature = "jq")]
impl Settings {
    /// Fails if a result that a case gives could not be compared.
    pub(super) fn check_that_results_count(&self) -> Result<()> {
        ensure!(self.has_model, NEEDS_MODEL);
        ensure!(
            self.has_results,
            "the case has an expected result, but the preset says `verdict-only`"
        );
        Ok(())
    }

    /// Whether an expected result is given as a value, and not as text.
    pub(super) fn expects_values(&self) -> bool {
        self.expected_format == model::JSON
    }
}

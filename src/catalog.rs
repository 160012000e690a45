//! What is built into the kit: its models, suites and presets.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use include_dir::{Dir, include_dir};
use model::Models;
use suite::{Catalog, Preset};

pub(crate) const MODELS: Models = Models(&[
    #[cfg(feature = "topic-maps")]
    &topic_maps::TopicMaps,
    #[cfg(feature = "topic-maps")]
    &topic_maps::Tmcl,
    &model::value::Values,
    &model::text::Text,
    #[cfg(feature = "html")]
    &model::html::Html,
    #[cfg(feature = "rdf")]
    &rdf::Rdf,
    #[cfg(test)]
    &crate::toy::Words,
]);

/// The Cargo feature that adds a model, if it needs one.
pub(crate) fn feature_of(model: &str) -> Option<&'static str> {
    match model {
        "topic-maps" | "tmcl" => Some("topic-maps"),
        "html" => Some("html"),
        "rdf" => Some("rdf"),
        _ => None,
    }
}

pub(crate) static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog {
    models: MODELS,
    #[cfg(feature = "topic-maps")]
    editions: crate::editions::all(),
    #[cfg(not(feature = "topic-maps"))]
    editions: Vec::new(),
    notes: include_bytes!("public-notes.csv"),
});

/// Its folder `released` keeps the presets that have changed, so that earlier claims still verify.
static PRESETS: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/presets");

pub(crate) fn presets() -> impl Iterator<Item = Preset> {
    PRESETS.files().map(|file| {
        let name = file.path().file_stem().unwrap_or_default();
        let mut preset = Preset::of_text(&name.to_string_lossy(), file.contents());
        let released = PRESETS.get_file(Path::new("released").join(file.path()));
        preset.released = released.map(|it| it.contents());
        preset
    })
}

/// The built-in preset with this name, or else the one in this file.
pub(crate) fn preset(name: &Path) -> Result<Preset> {
    if let Some(preset) = presets().find(|it| name.as_os_str() == &*it.name) {
        return Ok(preset);
    }
    ensure!(
        name.is_file(),
        "there is no preset `{}`, and no such file; the built-in ones are {}",
        name.display(),
        Vec::from_iter(presets().map(|it| it.name)).join(", ")
    );
    let mut preset = Preset::from_file(name)?;
    let is_copy_of = |it: &Preset| it.text == preset.text || it.released == Some(&preset.text);
    preset.is_built_in = presets().any(|it| is_copy_of(&it));
    Ok(preset)
}

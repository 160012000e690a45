//! The tables of layouts and models that the front ends offer.

use std::path::Path;

use anyhow::{Context, Result, bail};

pub(crate) use crate::models::MODELS;
use crate::suite::{CaseKind, Kit, Preset, Recognizer, folders};

/// The first that recognizes a root is used.
const LAYOUTS: &[Recognizer] = &[folders::own, folders::public];

/// The suites under `root`, or else the embedded ones. `preset` is a name or a file.
pub(crate) fn open(root: Option<&Path>, preset: Option<&Path>) -> Result<Kit> {
    if let Some(name) = preset {
        let preset = Preset::named(name)?;
        let root = root.context("a preset needs --root, the folder that holds the suite")?;
        return Kit::open(Some(root), MODELS, |root| preset.layout(root));
    }
    let kit = Kit::open(root, MODELS, |root| {
        let layout = LAYOUTS
            .iter()
            .find_map(|recognize| recognize(root).transpose());
        layout.context("it is in no known layout")?
    });
    let fitting = Preset::built_in().filter(|preset| root.is_some_and(|root| preset.fits(root)));
    let flags: Vec<_> = fitting.map(|it| format!("--preset {}", it.name)).collect();
    if let Some(root) =
        root.filter(|_| !flags.is_empty() && !kit.as_ref().is_ok_and(has_valid_case))
    {
        bail!(
            "{} holds another project's suite; give {}",
            root.display(),
            flags.join(" or ")
        );
    }
    kit
}

/// Any folder called `invalid` looks like a suite, so it takes a valid case to be one.
fn has_valid_case(kit: &Kit) -> bool {
    let suites = kit.ids().filter_map(|id| kit.suite(id).ok());
    suites
        .flat_map(|suite| &suite.cases)
        .any(|case| case.kind != CaseKind::Invalid)
}

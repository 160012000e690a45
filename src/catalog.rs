//! The tables of layouts and models that the front ends offer.

use std::path::Path;

pub(crate) use crate::models::MODELS;
use crate::suite::{Kit, Recognizer, folders};

/// The first that recognizes a root is used.
const LAYOUTS: &[Recognizer] = &[folders::own, folders::public];

/// The suites under `root`, or else the embedded ones.
pub(crate) fn open(root: Option<&Path>) -> anyhow::Result<Kit> {
    Kit::open(root, LAYOUTS, MODELS)
}

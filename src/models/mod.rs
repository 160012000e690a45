//! The models: for each its readers, canonical form, explanations and reference engine.

pub(crate) mod rdf;
mod text;
pub(crate) mod topic_maps;
#[cfg(test)]
mod toy;
pub(crate) mod value;

use crate::model::Models;

/// The table of models, which only the front ends use.
pub(crate) const MODELS: Models = Models(&[
    &topic_maps::TopicMaps,
    &topic_maps::Tmcl,
    &value::Values,
    &text::Text,
    &rdf::Rdf,
    #[cfg(test)]
    &toy::Words,
]);

//! All that the options of a run name, opened and read.

use std::num::NonZeroUsize;

use anyhow::Result;

use super::{KnownFailures, Spec, Subject};
use crate::engine::Config;
use suite::{Kit, Selection};

/// What a [`Spec`] borrows. Its members say what each of these means.
pub struct Plan {
    pub kit: Kit,
    pub arguments: Vec<String>,
    pub selection: Selection,
    pub engines: Vec<Config>,
    pub known_failures: Vec<KnownFailures>,
    pub jobs: Option<NonZeroUsize>,
    pub order: String,
    pub repeat: NonZeroUsize,
    pub max_failures: Option<NonZeroUsize>,
}

impl Plan {
    pub fn spec(&self) -> Result<Spec<'_>> {
        Ok(Spec {
            arguments: &self.arguments,
            engines: self.engines.iter().map(Subject::Configured).collect(),
            known_failures: &self.known_failures,
            jobs: self.jobs,
            order: self.order.clone(),
            repeat: self.repeat,
            max_failures: self.max_failures,
            ..Spec::new(&self.kit, self.selection.clone())?
        })
    }
}

//! The settings of a run. The command, the harness and the API each build them once.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};
use suite::Selection;

use super::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RunSpec {
    /// The options that said where the suites are. They are for people: nothing ever follows them.
    #[serde(skip_serializing_if = "is_default")]
    pub arguments: Vec<String>,
    pub filters: Selection,
    /// The seed of the order in which the cases are asked. A run without one uses the seed 0.
    #[serde(skip_serializing_if = "is_default")]
    pub order: Option<String>,
    /// How often each case is asked, if more than once.
    #[serde(skip_serializing_if = "is_default")]
    pub repeat: Option<NonZeroUsize>,
    /// An engine is asked no further once this many of its failures count.
    #[serde(skip_serializing_if = "is_default")]
    pub max_failures: Option<NonZeroUsize>,
    /// The most cases at once; by default, one for each processor. It changes no result.
    #[serde(skip)]
    pub jobs: Option<NonZeroUsize>,
}

impl RunSpec {
    pub fn seed(&self) -> &str {
        self.order.as_deref().unwrap_or("0")
    }

    /// How often each case is asked.
    pub fn rounds(&self) -> usize {
        self.repeat.map_or(1, NonZeroUsize::get)
    }
}

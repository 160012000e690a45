//! All that the options of a command name, opened and read.

use base::Cancel;
use suite::Kit;

use super::{KnownFailures, Observer, Runner, Subject};
use crate::engine::Config;
use crate::record::RunSpec;

/// What a [`Runner`] borrows.
pub struct Plan {
    pub kit: Kit,
    pub spec: RunSpec,
    pub engines: Vec<Config>,
    pub known_failures: Vec<KnownFailures>,
}

impl Plan {
    pub fn runner<'a>(&'a self, cancel: &Cancel, observer: &'a dyn Observer) -> Runner<'a> {
        Runner {
            kit: &self.kit,
            spec: &self.spec,
            engines: self.engines.iter().map(Subject::Configured).collect(),
            known_failures: &self.known_failures,
            judged: &[],
            repeated: &[],
            cancel: cancel.clone(),
            observer,
        }
    }
}

//! The digest of a suite, which is the same wherever the suite lies.

use std::fmt;

use rayon::prelude::*;

use super::{Case, Suite};
use crate::record::Digest;

impl Suite {
    /// A digest of all that can change a verdict or its weight, and of nothing else: not of the layout, nor of
    /// descriptions and tags. Saved claims hold it, so the recipe must never change.
    pub(crate) fn digest(&self) -> Digest {
        let mut facts = Facts::default();
        facts.add("model", self.manifest.model.name());
        facts.add("syntax", &self.manifest.syntax);
        if self.manifest.sends_requests {
            facts.add("input", "request");
        }
        let cases: Vec<_> = self
            .cases
            .par_iter()
            .map(|case| self.facts_of(case))
            .collect();
        facts.0.extend(cases.iter().map(|case| case.0.as_str()));
        for companion in &self.companions {
            facts.add("file", &format!("{}/{}", companion.side, companion.name));
            facts.add_some("content", companion.folder.digest(&companion.name));
        }
        Digest::of(facts.0.as_bytes())
    }

    fn facts_of(&self, case: &Case) -> Facts {
        let mut facts = Facts::default();
        facts.add("case", &case.id);
        facts.add("kind", case.kind.name());
        facts.add_some("input", case.input_digest());
        facts.add_some("baseline", self.baseline_digest(case));
        facts.add_some("disputed", case.disputed.then_some("yes"));
        facts.add_some("reason", case.reason.as_ref());
        facts.add_some("http-status", case.http_status);
        facts.add_some("fixture", case.fixture.as_ref());
        let fixture = case
            .fixture
            .as_ref()
            .and_then(|name| self.fixtures.digest(name));
        facts.add_some("content", fixture);
        facts.add_some("mutates", case.mutates.then_some("yes"));
        facts.add_some("part", case.compared.part.as_ref());
        for list in &case.compared.unordered {
            facts.add("unordered", list);
        }
        facts.add_some("normalize", case.compared.normalize.then_some("yes"));
        facts
    }
}

/// Lines of a key, a length and a value. The length keeps a value from forging a line.
#[derive(Default)]
struct Facts(String);

impl Facts {
    fn add(&mut self, key: &str, value: &str) {
        self.0
            .extend([key, " ", &value.len().to_string(), " ", value, "\n"]);
    }

    fn add_some(&mut self, key: &str, value: Option<impl fmt::Display>) {
        if let Some(value) = value {
            self.add(key, &value.to_string());
        }
    }
}

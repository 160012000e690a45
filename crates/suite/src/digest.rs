//! The digest of a suite, which is the same wherever the suite lies.

use std::fmt::{self, Write};

use rayon::prelude::*;

use super::{Case, CaseInput, Content, Expected, Obstacle, Source, Suite};
use base::Digest;
use model::CANONICAL;

impl Suite {
    /// A digest of all that can change a verdict or its weight, and of nothing else: not of the layout, nor of
    /// descriptions and tags. Saved claims hold it, so the recipe must never change.
    pub fn digest(&self) -> Digest {
        let mut facts = Facts::default();
        facts.add("model", self.manifest.model.name());
        facts.add("syntax", &self.manifest.syntax);
        if self.manifest.sends_requests {
            facts.add("input", "request");
        }
        facts.add_some("verdict-only", self.is_verdict_only.then_some("yes"));
        // The facts of all the cases together would take more memory than the cases do.
        let of_cases = self.cases.chunks(4096).flat_map(|cases| {
            let facts = cases.par_iter().map(Case::facts);
            facts.collect::<Vec<_>>()
        });
        let mut of_files = Facts::default();
        for (name, file) in &self.companions {
            of_files.add("file", name);
            of_files.add_some("content", file.digest());
        }
        let all = [facts].into_iter().chain(of_cases).chain([of_files]);
        Digest::of_pieces(all.map(|facts| facts.0))
    }
}

impl Case {
    /// The digest of the input, or of all the inputs if there are several.
    pub fn input_digest(&self) -> Option<Digest> {
        if self.inputs.len() < 2 {
            return self.input().digest();
        }
        let mut facts = Facts::default();
        facts.add_inputs(&self.inputs);
        Some(Digest::of(facts.0))
    }

    /// A digest of what the case asks and expects, whether it is disputed or not.
    pub fn digest_without_status(&self) -> Digest {
        let mut agreed = self.clone();
        agreed.disputed = false;
        Digest::of(agreed.facts().0)
    }

    fn facts(&self) -> Facts {
        let mut facts = Facts::default();
        facts.add("case", &self.id);
        facts.add("kind", self.kind().name());
        facts.add_some("input", self.input().digest());
        facts.add_some("base", self.base());
        let first = self.expect.allowed().first();
        if let Some(expected) = first {
            facts.add_result(expected);
        }
        facts.add_some("disputed", self.disputed.then_some("yes"));
        facts.add_some("reason", self.expect.check.as_ref());
        facts.add_some("required-format", self.expect.format.map(|it| it.name));
        if let Some(request) = &self.request {
            facts.add_some("http-status", request.status);
            for name in &request.error_members {
                facts.add("error-member", name);
            }
        }
        facts.add_some("fixture", self.fixture.as_ref().map(|file| &file.name));
        facts.add_some("content", self.fixture.as_deref().and_then(Source::digest));
        facts.add_some("mutates", self.mutates.then_some("yes"));
        for (key, value) in self.expect.comparison.settings() {
            facts.add(key, &value);
        }
        facts.add_inputs(self.named_inputs());
        if let Some(expected) = first {
            facts.add_files_of(expected);
        }
        for other in self.expect.allowed().iter().skip(1) {
            facts.add("or", "");
            facts.add_result(other);
            facts.add_files_of(other);
        }
        facts.add_some("round-trip", self.notes.is_round_trip.then_some("yes"));
        let obstacle = self.obstacle.as_deref().map(|it| match it {
            Obstacle::Unknown(_) => "unknown",
            Obstacle::Broken(_) => "broken",
        });
        facts.add_some("obstacle", obstacle);
        facts
    }
}

/// Lines of a key, a length and a value. The length keeps a value from forging a line.
#[derive(Default)]
struct Facts(String);

impl Facts {
    fn add(&mut self, key: &str, value: &str) {
        self.0.reserve(key.len() + value.len() + 8);
        // Writing to a string cannot fail.
        let _ = writeln!(self.0, "{key} {} {value}", value.len());
    }

    fn add_result(&mut self, expected: &Expected) {
        self.add_some("baseline", expected.source.digest());
        if expected.format != CANONICAL {
            self.add("format", expected.format);
        }
    }

    fn add_files_of(&mut self, expected: &Expected) {
        if let Some(files) = &expected.files {
            self.add("expected", &files.len().to_string());
            self.add_inputs(files);
        }
    }

    /// The files in a folder are among the suite's companions.
    fn add_inputs(&mut self, inputs: &[CaseInput]) {
        for input in inputs {
            self.add("named", input.name.as_deref().unwrap_or_default());
            self.add_some("base", input.base.as_ref());
            match &input.content {
                Content::File { file_name, source } => {
                    self.add("as", file_name);
                    self.add_some("content", source.digest());
                }
                Content::Folder(folder) => self.add("folder", &folder.path_of("")),
            }
        }
    }

    fn add_some(&mut self, key: &str, value: Option<impl fmt::Display>) {
        if let Some(value) = value {
            self.add(key, &value.to_string());
        }
    }
}

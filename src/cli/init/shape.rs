//! What the cases of a preset show of the function that an engine needs for them.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde::de::IgnoredAny;

use model::{FIRST_INPUT, JSON};
use suite::{Case, CaseInput, Kit};

pub(super) struct Shape {
    pub inputs: Vec<Input>,
    pub syntaxes: BTreeSet<String>,
    pub model: &'static str,
    pub emits: &'static str,
    /// False if only verdicts count.
    pub has_results: bool,
    checks: BTreeSet<String>,
}

pub(super) struct Input {
    pub name: String,
    pub is_optional: bool,
    content: Content,
}

/// From the most to the least convenient. An input is of the last kind that any case needs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Json,
    Text,
    Bytes,
    /// A folder, or several files.
    Paths,
}

impl Shape {
    pub(super) fn of(kit: &Kit) -> Result<Self> {
        let suites = kit.suites(&[])?;
        let mut shape = Self {
            inputs: Vec::new(),
            syntaxes: suites.iter().map(|it| it.manifest.syntax.clone()).collect(),
            model: suites[0].manifest.model.name(),
            emits: kit.emits(),
            has_results: false,
            checks: BTreeSet::new(),
        };
        let cases = suites.iter().flat_map(|suite| suite.cases.iter());
        let cases = Vec::from_iter(cases.filter(|case| case.obstacle.is_none()));
        ensure!(
            !cases.is_empty(),
            "the preset finds no case that can be run"
        );
        for case in &cases {
            shape.add(case)?;
        }
        for input in &mut shape.inputs {
            input.is_optional = cases.iter().any(|case| files(case, &input.name) == 0);
        }
        Ok(shape)
    }

    fn add(&mut self, case: &Case) -> Result<()> {
        self.has_results |= !case.expect.allowed().is_empty();
        let check = case.expect.check.iter().filter(|check| is_plain(check));
        self.checks.extend(check.cloned());
        for input in &case.inputs {
            let name = name_of(input);
            ensure!(
                is_plain(name),
                "the name of the input `{name}` cannot be written into code"
            );
            let content = match input.source() {
                Some(source) if files(case, name) == 1 => Content::of(&source.load()?),
                _ => Content::Paths,
            };
            match self.inputs.iter_mut().find(|known| known.name == name) {
                Some(known) => known.content = known.content.max(content),
                None => self.inputs.push(Input {
                    name: name.to_owned(),
                    is_optional: false,
                    content,
                }),
            }
        }
        Ok(())
    }

    /// What the engine is to return, as a sentence.
    pub(super) fn task(&self) -> String {
        match self.has_results {
            true => format!("Return its result, written out as `{}`.", self.emits),
            false => {
                "This suite only checks whether an input is accepted, so the result is ignored."
                    .to_owned()
            }
        }
    }

    pub(super) fn about_checks(&self) -> Option<String> {
        const MOST_NAMED: usize = 3;
        let named = self.checks.iter().take(MOST_NAMED).map(String::as_str);
        let checks = Vec::from_iter(named).join(" or ");
        (!checks.is_empty()).then(|| format!("Name the check that refused too, such as {checks}."))
    }

    /// An output that can be read, so that the first run explains what each case expects.
    pub(super) fn empty_output(&self) -> &'static str {
        if self.emits == JSON { "{}" } else { "" }
    }
}

impl Input {
    pub(super) fn is_listed(&self) -> bool {
        self.content == Content::Paths
    }

    /// The method of the helpers' case that gives it.
    pub(super) fn method(&self) -> &'static str {
        match self.content {
            Content::Json => "json",
            Content::Text => "text",
            Content::Bytes | Content::Paths => "bytes",
        }
    }
}

impl Content {
    fn of(bytes: &[u8]) -> Self {
        match str::from_utf8(bytes) {
            Ok(text) if serde_json::from_str::<IgnoredAny>(text).is_ok() => Self::Json,
            Ok(_) => Self::Text,
            Err(_) => Self::Bytes,
        }
    }
}

fn name_of(input: &CaseInput) -> &str {
    input.name.as_deref().unwrap_or(FIRST_INPUT)
}

/// How many of a case's inputs have this name.
fn files(case: &Case, name: &str) -> usize {
    case.inputs.iter().filter(|it| name_of(it) == name).count()
}

/// Only such a word of a suite's goes into a program, where any other could be taken for code.
pub(super) fn is_plain(word: &str) -> bool {
    word.chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_.+ ".contains(c))
}

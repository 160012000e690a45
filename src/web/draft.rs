//! The inputs of a pasted document: a copy of a case, or a new document shaped like the suite's cases.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cases::offered;
use super::{MOST_DOCUMENT_BYTES, Refusal, Shared, blocking};
use base::text::{clipped, legible};
use model::{Given, NamedInput, Question};
use runner::run::{Plan, Prepared};
use suite::{Case, Suite};

/// The folder of a new document's base, where the suite's cases each have a base of their own.
const NEUTRAL_FOLDER: &str = "http://example.org/";
const MOST_EXAMPLE_BYTES: usize = 300;

pub(super) struct Draft<'a> {
    pub suite: &'a Suite,
    /// The case that was copied, or whose shape and way of comparing a new document has.
    pub case: &'a Case,
    /// Never empty, and the first is a file. An input that the suite does not name has an empty name.
    inputs: Vec<NamedInput>,
}

/// Any bytes as JSON: pieces of text, with a number for each byte that is not UTF-8.
#[derive(Serialize, Deserialize)]
pub(super) struct Content(Vec<Piece>);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a string or a number from 0 to 255")]
enum Piece {
    Text(String),
    Byte(u8),
}

/// `GET /documents/{id}`, where the id is that of a suite or of a case.
pub(super) async fn show(
    State(bench): Shared,
    Path(id): Path<String>,
) -> Result<Json<Value>, Refusal> {
    blocking(move || {
        let plan = (bench.plan)()?;
        let (suite, test) = match id.split_once('/') {
            Some((suite, _)) => (suite, Some(id.as_str())),
            None => (id.as_str(), None),
        };
        let inputs = Draft::of(&plan, suite, test)?.describe_files()?;
        Ok(Json(
            json!({"suite": suite, "test": test, "inputs": inputs}),
        ))
    })
    .await
}

impl<'a> Draft<'a> {
    /// A copy of the case `test`, or else a new document.
    pub(super) fn of(plan: &'a Plan, suite: &str, test: Option<&str>) -> Result<Self, Refusal> {
        let mut cases = offered(plan)?;
        cases.retain(|(it, case)| it.id == suite && test.is_none_or(|id| case.id == id));
        if cases.is_empty() {
            return Err(match test {
                Some(id) => Refusal::missing("test", id),
                None => Refusal::missing("suite", suite),
            });
        }
        cases.retain(|(suite, case)| !suite.manifest.sends_requests && case.fixture.is_none());
        let plainest = cases.into_iter().min_by_key(|(_, case)| {
            let lacks_result = case.expect.allowed().is_empty();
            (case.obstacle.is_some(), lacks_result, case.inputs.len())
        });
        let Some((suite, case)) = plainest else {
            let why = format!(
                "a case of {suite} is a request or needs a fixture, so a document cannot replace it"
            );
            return Err(Refusal::bad(why));
        };
        let inputs = match test {
            Some(_) => copied_inputs(suite, case),
            None => new_inputs(suite, case),
        };
        Ok(Self {
            suite,
            case,
            inputs: inputs.map_err(|error| Refusal::bad(format!("{error:#}")))?,
        })
    }

    /// Replaces the contents of the first files.
    pub(super) fn fill(&mut self, contents: Vec<Vec<u8>>) -> Result<(), Refusal> {
        let (files, given) = (self.files().count(), contents.len());
        if !(1..=files).contains(&given) {
            let why = format!("`inputs` has {given} items, but the document has {files}");
            return Err(Refusal::bad(why));
        }
        let mut contents = contents.into_iter();
        for input in &mut self.inputs {
            if let Given::File(_, bytes) = &mut input.content
                && let Some(content) = contents.next()
            {
                *bytes = content.into();
            }
        }
        Ok(())
    }

    /// The name and the content of each input that is a file. A folder stays as the suite has it.
    pub(super) fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.inputs.iter().filter_map(|input| match &input.content {
            Given::File(name, bytes) => Some((name.as_str(), &**bytes)),
            Given::Folder(_) => None,
        })
    }

    /// What the engines are asked. The files beside the case are not part of it.
    pub(super) fn question(&self) -> Question<'_> {
        let (name, content) = self.files().next().expect("the first input is a file");
        let has_names = !self.case.named_inputs().is_empty();
        Question {
            name,
            base: self.inputs[0].base.as_deref(),
            neighbours: Arc::new(()),
            inputs: if has_names { &self.inputs } else { &[] },
            ..self.suite.question(self.case, content)
        }
    }

    fn describe_files(&self) -> Result<Vec<Value>, Refusal> {
        let mut described = Vec::new();
        for (input, original) in self.inputs.iter().zip(&self.case.inputs) {
            let (Given::File(file, bytes), Some(source)) = (&input.content, original.source())
            else {
                continue;
            };
            if bytes.len() > MOST_DOCUMENT_BYTES {
                return Err(Refusal::bad("this input is too long to edit"));
            }
            let example = source.load().map_err(anyhow::Error::from)?;
            described.push(json!({
                "name": input.name,
                "file": file,
                "base": input.base,
                "content": Content::of(bytes),
                "example": clipped(&legible(&example), MOST_EXAMPLE_BYTES),
            }));
        }
        Ok(described)
    }
}

/// The inputs under the file names and bases that a run gives them.
fn copied_inputs(suite: &Suite, case: &Case) -> anyhow::Result<Vec<NamedInput>> {
    let prepared = Prepared::new(suite, case).or_else(|_| Prepared::without_result(suite, case))?;
    let question = prepared.question();
    let mut inputs = Vec::new();
    for input in &case.inputs {
        inputs.push(input.load()?);
    }
    for (input, asked) in inputs.iter_mut().zip(question.inputs) {
        input.base.clone_from(&asked.base);
    }
    inputs[0].base = question.base.map(str::to_owned);
    inputs[0].content = Given::File(question.name.to_owned(), question.content.to_vec().into());
    Ok(inputs)
}

/// Inputs with the names of those of `shape`, but with nothing that is that case's alone.
fn new_inputs(suite: &Suite, shape: &Case) -> anyhow::Result<Vec<NamedInput>> {
    let mut inputs = Vec::new();
    for (position, original) in shape.inputs.iter().enumerate() {
        let mut input = original.load()?;
        if let Given::File(file, bytes) = &mut input.content {
            // A layout that names its inputs gives their files neutral names.
            if original.name.is_none() {
                *file = format!("document.{}", file.rsplit('.').next().unwrap_or_default());
            }
            *bytes = match position {
                0 => Vec::new().into(),
                _ => usual_content(suite, &input.name)?.into(),
            };
            let has_same_base = |case: &Case| {
                let other = case.inputs.get(position);
                other.is_some_and(|it| it.base == original.base && !it.base_is_address)
            };
            if original.base.is_some() && !suite.cases.iter().all(has_same_base) {
                input.base = Some(format!("{NEUTRAL_FOLDER}{file}"));
            }
        }
        inputs.push(input);
    }
    if inputs[0].base.is_none() {
        let default = suite.manifest.model.profile().default_base;
        inputs[0].base = default.map(str::to_owned);
    }
    Ok(inputs)
}

/// The content that more than half of the cases have for this input, such as their options. It is
/// empty if there is none.
fn usual_content(suite: &Suite, name: &str) -> anyhow::Result<Vec<u8>> {
    let mut counts = HashMap::<_, usize>::new();
    for case in suite.cases.iter() {
        let mut inputs = case.inputs.iter();
        let input = inputs.find(|it| it.name.as_deref() == Some(name));
        if let Some(source) = input.and_then(|it| it.source()).filter(|it| it.exists()) {
            let count = counts.entry(source.digest()).or_default();
            *count += 1;
            if 2 * *count > suite.cases.len() {
                return Ok(source.load()?.into_owned());
            }
        }
    }
    Ok(Vec::new())
}

impl Content {
    fn of(bytes: &[u8]) -> Self {
        let mut pieces = Vec::new();
        for chunk in bytes.utf8_chunks() {
            if !chunk.valid().is_empty() {
                pieces.push(Piece::Text(chunk.valid().to_owned()));
            }
            pieces.extend(chunk.invalid().iter().copied().map(Piece::Byte));
        }
        Self(pieces)
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for piece in self.0 {
            match piece {
                Piece::Text(text) => bytes.extend(text.into_bytes()),
                Piece::Byte(byte) => bytes.push(byte),
            }
        }
        bytes
    }
}

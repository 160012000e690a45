//! `cxtm list --json`: all that it takes to run a case without the kit.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use model::{Companions, FIRST_INPUT};
use runner::engine::wire::Base64;
use runner::run::Prepared;
use suite::{Case, CaseInput, CaseKind, Content, Source, Suite};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed<'a> {
    id: &'a str,
    suite: &'a str,
    syntax: &'a str,
    model: &'a str,
    kind: CaseKind,
    disputed: bool,
    description: &'a str,
    tags: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    spec: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    criterion: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    check: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    untested: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    broken: Option<String>,
    #[serde(flatten)]
    files: Files<'a>,
}

#[derive(Default, Serialize)]
struct Files<'a> {
    inputs: Vec<Input<'a>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    included: BTreeMap<String, Bytes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fixture: Option<File>,
    expected: Vec<Expected<'a>>,
}

#[derive(Serialize)]
struct Input<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    base: Option<&'a str>,
    #[serde(flatten)]
    file: File,
}

#[derive(Serialize)]
struct Expected<'a> {
    format: &'a str,
    #[serde(flatten)]
    file: File,
    /// All the files, if the result is made of several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Input<'a>>,
}

/// A whole file has a path and bytes, a part of one only bytes, and a folder only a path.
#[derive(Serialize)]
struct File {
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(flatten)]
    bytes: Option<Bytes>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Bytes {
    Text(String),
    Base64(Base64),
}

pub(super) fn write_case(out: &mut dyn Write, suite: &Suite, case: &Case) -> Result<()> {
    let untested = case.why_unknown();
    let (files, broken) = match files_of(suite, case) {
        Ok(files) => (files, None),
        Err(error) => (Files::default(), Some(error.to_string())),
    };
    let listed = Listed {
        id: &case.id,
        suite: &suite.id,
        syntax: &suite.manifest.syntax,
        model: suite.manifest.model.name(),
        kind: case.kind(),
        disputed: case.disputed,
        description: &case.notes.description,
        tags: &case.notes.tags,
        spec: case.notes.spec.as_deref(),
        criterion: case.notes.criterion.as_deref(),
        check: case.expect.check.as_deref(),
        broken: broken.filter(|_| untested.is_none()),
        untested,
        files,
    };
    Ok(writeln!(out, "{}", serde_json::to_string(&listed)?)?)
}

fn files_of<'a>(suite: &'a Suite, case: &'a Case) -> Result<Files<'a>> {
    let prepared = Prepared::new(suite, case)?;
    let mut files = Files {
        inputs: inputs(&case.inputs)?,
        fixture: case.fixture.as_deref().map(file).transpose()?,
        ..Files::default()
    };
    for (name, content) in Companions::of(&prepared.question()).iter() {
        files
            .included
            .insert(name.to_owned(), bytes(content.to_vec()));
    }
    for expected in case.expect.allowed() {
        let parts = inputs(expected.files.as_deref().unwrap_or_default())?;
        let is_one_file = expected.files.is_none();
        files.expected.push(Expected {
            format: expected.format,
            file: match is_one_file {
                true => file(&expected.source)?,
                false => File {
                    path: None,
                    bytes: None,
                },
            },
            parts,
        });
    }
    Ok(files)
}

fn inputs(inputs: &[CaseInput]) -> Result<Vec<Input<'_>>> {
    let mut listed = Vec::new();
    for input in inputs {
        listed.push(Input {
            name: input.name.as_deref().unwrap_or(FIRST_INPUT),
            base: input.base.as_deref(),
            file: match &input.content {
                Content::File { source, .. } => file(source)?,
                Content::Folder(folder) => File {
                    path: Some(folder.path_of("")),
                    bytes: None,
                },
            },
        });
    }
    Ok(listed)
}

fn file(source: &Source) -> Result<File> {
    Ok(File {
        path: source.part.is_none().then(|| source.path()),
        bytes: Some(bytes(source.load()?.into_owned())),
    })
}

fn bytes(content: Vec<u8>) -> Bytes {
    match String::from_utf8(content) {
        Ok(text) => Bytes::Text(text),
        Err(error) => Bytes::Base64(Base64(error.into_bytes())),
    }
}

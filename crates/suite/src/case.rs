//! A case, which names outright all that it is made of. No layout can be told from it.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use super::tree::{Bytes, Folder};
use base::Digest;
use model::{Comparison, Given, NamedInput, Neighbours};

#[derive(Clone)]
pub struct Case {
    /// `SUITE/in/NAME` or `SUITE/invalid/NAME`, where the name need not be that of a file.
    pub id: String,
    pub kind: CaseKind,
    pub input: Source,
    /// All the inputs by name, the one above first. Empty in a layout that names none.
    pub inputs: Vec<Input>,
    /// The IRI to read the input under. `None` means the address of wherever an engine finds it.
    pub base: Option<String>,
    /// The files that the input may include.
    pub neighbours: Arc<dyn Neighbours>,
    /// `None` if only the verdict counts.
    pub expected: Option<Expected>,
    pub comparison: Comparison,
    /// The check that must refuse an invalid case, in lower case.
    pub reason: Option<String>,
    /// The status that must refuse an invalid request.
    pub http_status: Option<u16>,
    /// The members that the body of that refusal must have.
    pub error_members: Vec<String>,
    /// The data that the engine loads first.
    pub fixture: Option<Source>,
    /// Whether the case changes the engine's data.
    pub mutates: bool,
    /// Why no engine is asked, if the layout knows that beforehand.
    pub obstacle: Option<Obstacle>,

    pub description: String,
    pub tags: Vec<String>,
    pub spec: Option<String>,
    /// As the case list gives it. [`Self::evidence`] is what holds of it.
    pub evidence: String,
    pub disputed: bool,
    pub criterion: Option<String>,
    /// Why a case of the public suite may fail through no fault of the engine.
    pub note: Option<String>,
    /// The line of the case's row in the case list, if it has one.
    pub line: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CaseKind {
    Valid,
    Invalid,
    /// Must be accepted, and has no baseline.
    Smoke,
}

#[derive(Clone)]
pub enum Obstacle {
    /// The kit does not know how to run such a case, which is untested.
    Unknown(String),
    /// The case is at fault, and has no verdict.
    Broken(String),
}

#[derive(Clone)]
pub struct Input {
    pub name: String,
    pub base: Option<String>,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    File {
        /// What the engine finds it under.
        file_name: String,
        source: Source,
    },
    Folder(Arc<Folder>),
}

/// The result that a valid case expects.
#[derive(Clone)]
pub struct Expected {
    pub source: Source,
    /// One of the model's formats. A baseline is in the canonical one, and is compared as it is.
    pub format: &'static str,
    /// The files that make up the result together, if its model is to read them by their names.
    /// The first, if there is any, is `source`.
    pub files: Option<Vec<Input>>,
}

/// A file of a suite, which may be missing, or a part of one.
#[derive(Clone)]
pub struct Source {
    pub folder: Arc<Folder>,
    /// The file's path below the folder.
    pub name: String,
    /// The bytes that the layout cut from the file, if only a part is meant.
    pub part: Option<Arc<[u8]>>,
}

impl Case {
    /// A case that expects no result, and has no more to say.
    pub fn new(id: String, kind: CaseKind, input: Source) -> Self {
        Self {
            id,
            kind,
            input,
            inputs: Vec::new(),
            base: None,
            neighbours: Arc::new(()),
            expected: None,
            comparison: Comparison::default(),
            reason: None,
            http_status: None,
            error_members: Vec::new(),
            fixture: None,
            mutates: false,
            obstacle: None,
            description: String::new(),
            tags: Vec::new(),
            spec: None,
            evidence: String::new(),
            disputed: false,
            criterion: None,
            note: None,
            line: None,
        }
    }

    /// Adds the case under an id that no other has. `repeats` counts the uses of each id.
    pub fn add_to(
        mut self,
        cases: &mut BTreeMap<String, Self>,
        repeats: &mut BTreeMap<String, usize>,
    ) {
        let first_id = self.id.clone();
        while cases.contains_key(&self.id) {
            let count = repeats.entry(first_id.clone()).or_insert(1);
            *count += 1;
            self.id = format!("{first_id} ({count})");
        }
        cases.insert(self.id.clone(), self);
    }

    /// The id without its suite and its `in` or `invalid`.
    pub fn name(&self) -> &str {
        self.id.splitn(3, '/').last().unwrap_or_default()
    }

    /// The name under which an engine finds the first input.
    pub fn file_name(&self) -> &str {
        match self.inputs.first().map(|input| &input.content) {
            Some(Content::File { file_name, .. }) => file_name,
            _ => super::file_name(&self.input.name),
        }
    }

    /// Where the expected result is stored, in whichever format.
    pub fn baseline(&self) -> Option<&Source> {
        self.expected.as_ref().map(|expected| &expected.source)
    }

    /// All the files of the expected result.
    pub fn expected_files(&self) -> impl Iterator<Item = &Source> {
        let files = self
            .expected
            .iter()
            .flat_map(|it| it.files.iter().flatten());
        (self.baseline().into_iter()).chain(files.skip(1).filter_map(Input::source))
    }

    /// Why the case is untested whatever the engine, if it is.
    pub fn why_unknown(&self) -> Option<String> {
        match &self.obstacle {
            Some(Obstacle::Unknown(why)) => Some(why.clone()),
            _ => None,
        }
    }
}

impl Input {
    pub fn source(&self) -> Option<&Source> {
        match &self.content {
            Content::File { source, .. } => Some(source),
            Content::Folder(_) => None,
        }
    }

    pub fn load(&self) -> io::Result<NamedInput> {
        Ok(NamedInput {
            name: self.name.clone(),
            base: self.base.clone(),
            content: match &self.content {
                Content::File { file_name, source } => {
                    Given::File(file_name.clone(), source.load()?)
                }
                Content::Folder(folder) => Given::Folder(folder.clone()),
            },
        })
    }
}

impl Expected {
    pub fn new(source: Source, format: &'static str) -> Self {
        Self {
            source,
            format,
            files: None,
        }
    }
}

impl CaseKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Invalid => "invalid",
            Self::Smoke => "smoke",
        }
    }

    /// The middle part of the id of such a case.
    pub fn side(self) -> &'static str {
        if self == Self::Invalid {
            "invalid"
        } else {
            "in"
        }
    }
}

impl Source {
    pub fn file(folder: &Arc<Folder>, name: impl Into<String>) -> Self {
        Self {
            folder: Arc::clone(folder),
            name: name.into(),
            part: None,
        }
    }

    pub fn exists(&self) -> bool {
        self.part.is_some() || self.folder.contains(&self.name)
    }

    /// The path of the file from the root of the tree.
    pub fn path(&self) -> String {
        self.folder.path_of(&self.name)
    }

    /// The bytes, or an error that names the file.
    pub fn load(&self) -> io::Result<Bytes> {
        match &self.part {
            Some(part) => Ok(part.to_vec().into()),
            None if self.name.contains('#') && !self.exists() => {
                Err(io::Error::other(format!("{} is missing", self.path())))
            }
            None => self.folder.load(&self.name),
        }
    }

    pub fn digest(&self) -> Option<Digest> {
        match &self.part {
            Some(part) => Some(Digest::of(part)),
            None => self.folder.digest(&self.name),
        }
    }
}

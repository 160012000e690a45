//! A case, which names outright all that it is made of. No layout can be told from it.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, LazyLock};

use super::tree::{Bytes, Folder};
use crate::{Expect, Validity};
use base::Digest;
use model::{Given, NamedInput, Neighbours};

/// A run may hold hundreds of thousands, so what few of them have is boxed, and names and notes are shared.
#[derive(Clone)]
pub struct Case {
    /// `SUITE/in/NAME` or `SUITE/invalid/NAME`, where the name need not be that of a file.
    pub id: String,
    /// There is at least one, and the first is a file.
    pub inputs: Vec<CaseInput>,
    /// The files that the first input may include.
    pub neighbours: Arc<dyn Neighbours>,
    pub expect: Expect,
    /// What only a case that is an HTTP request has.
    pub request: Option<Box<RequestCase>>,
    /// The data that the engine loads first.
    pub fixture: Option<Box<Source>>,
    /// Whether the case changes the engine's data.
    pub mutates: bool,
    /// Whether its standard leaves the right answer in doubt, so that a failure does not count.
    pub disputed: bool,
    /// Why no engine is asked, if the layout knows that beforehand.
    pub obstacle: Option<Box<Obstacle>>,
    pub notes: Arc<Notes>,
}

/// What people are told about a case. None of it changes a verdict.
#[derive(Clone, Default, PartialEq)]
pub struct Notes {
    pub description: String,
    pub tags: Vec<String>,
    pub spec: Option<String>,
    /// As the case list gives it. [`Case::evidence`] is what holds of it.
    pub evidence: String,
    pub criterion: Option<String>,
    /// Why a case of the public suite may fail through no fault of the engine.
    pub note: Option<String>,
    /// Whether the suite calls it a smoke case.
    pub is_smoke: bool,
    /// Whether the suite declares that its expected result is also its input.
    pub is_round_trip: bool,
    /// The line of the case's row in the case list, if it has one.
    pub line: Option<u64>,
}

/// How a server must refuse a request that is invalid.
#[derive(Clone, Default)]
pub struct RequestCase {
    pub status: Option<u16>,
    /// The members that the body of the refusal must have.
    pub error_members: Vec<String>,
}

/// What case lists, tables and reports call a case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CaseKind {
    #[default]
    Valid,
    Invalid,
    /// Must be accepted, and has no baseline.
    Smoke,
    /// May be accepted or rejected.
    Either,
}

#[derive(Clone)]
pub enum Obstacle {
    /// The kit does not know how to run such a case, which is untested.
    Unknown(String),
    /// The case is at fault, and has no verdict.
    Broken(String),
}

#[derive(Clone)]
pub struct CaseInput {
    /// `None` in a layout that does not name its inputs.
    pub name: Option<Arc<str>>,
    /// The IRI to read it under. `None` means the address of wherever an engine finds it.
    pub base: Option<String>,
    /// Whether the base is made from where the file lies, and so is no part of what the case tests.
    pub base_is_address: bool,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    File {
        /// What the engine finds it under.
        file_name: Arc<str>,
        source: Source,
    },
    Folder(Arc<Folder>),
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
    /// A case that has no more to say.
    pub fn new(id: String, inputs: Vec<CaseInput>, expect: Expect) -> Self {
        static NO_FILES: LazyLock<Arc<dyn Neighbours>> = LazyLock::new(|| Arc::new(()));
        Self {
            id,
            inputs,
            neighbours: Arc::clone(&NO_FILES),
            expect,
            request: None,
            fixture: None,
            mutates: false,
            disputed: false,
            obstacle: None,
            notes: Arc::default(),
        }
    }

    pub fn kind(&self) -> CaseKind {
        match self.expect.verdict {
            Validity::Accept if self.notes.is_smoke => CaseKind::Smoke,
            Validity::Accept => CaseKind::Valid,
            Validity::Reject => CaseKind::Invalid,
            Validity::Either => CaseKind::Either,
        }
    }

    /// The first input.
    pub fn input(&self) -> &Source {
        self.first_file().1
    }

    /// The base that the case gives its first input.
    pub fn base(&self) -> Option<&str> {
        self.inputs[0].base.as_deref()
    }

    /// The inputs, if the layout names them.
    pub fn named_inputs(&self) -> &[CaseInput] {
        match self.inputs[0].name {
            Some(_) => &self.inputs,
            None => &[],
        }
    }

    /// Gives the case an id that no earlier one has. `uses` counts the uses of each id.
    pub fn make_id_unique(&mut self, uses: &mut HashMap<String, usize>) {
        let first_id = self.id.clone();
        while uses.contains_key(&self.id) {
            let count = uses.entry(first_id.clone()).or_default();
            *count += 1;
            self.id = format!("{first_id} ({count})");
        }
        uses.insert(self.id.clone(), 1);
    }

    /// The id without its suite and its `in` or `invalid`.
    pub fn name(&self) -> &str {
        self.id.splitn(3, '/').last().unwrap_or_default()
    }

    /// The name under which an engine finds the first input.
    pub fn file_name(&self) -> &str {
        self.first_file().0
    }

    fn first_file(&self) -> (&str, &Source) {
        match &self.inputs[0].content {
            Content::File { file_name, source } => (file_name, source),
            Content::Folder(_) => unreachable!("every layout makes the first input a file"),
        }
    }

    /// Why the case is untested whatever the engine, if it is.
    pub fn why_unknown(&self) -> Option<String> {
        match self.obstacle.as_deref() {
            Some(Obstacle::Unknown(why)) => Some(why.clone()),
            _ => None,
        }
    }
}

impl CaseInput {
    /// An input without a name, which an engine finds under the name of its file.
    pub fn unnamed(source: Source) -> Self {
        let file_name = crate::file_name(&source.name).into();
        Self {
            name: None,
            base: None,
            base_is_address: false,
            content: Content::File { file_name, source },
        }
    }

    /// An input without a base of its own.
    pub fn named(name: &str, content: Content) -> Self {
        Self {
            name: Some(name.into()),
            base: None,
            base_is_address: false,
            content,
        }
    }

    pub fn source(&self) -> Option<&Source> {
        match &self.content {
            Content::File { source, .. } => Some(source),
            Content::Folder(_) => None,
        }
    }

    pub fn load(&self) -> io::Result<NamedInput> {
        Ok(NamedInput {
            name: self.name.as_deref().unwrap_or_default().to_owned(),
            base: self.base.clone(),
            content: match &self.content {
                Content::File { file_name, source } => {
                    Given::File(file_name.to_string(), source.load()?)
                }
                Content::Folder(folder) => Given::Folder(folder.clone()),
            },
        })
    }
}

impl CaseKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Invalid => "invalid",
            Self::Smoke => "smoke",
            Self::Either => "either",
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

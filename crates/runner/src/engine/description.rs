//! Who an engine is and how it is run, for the run record.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq)]
pub struct Description {
    pub identity: Identity,
    pub transport: Transport,
    /// The command as the user wrote it, placeholders included.
    pub command: Option<String>,
    pub url: Option<String>,
    /// The names of the variables that the engine file sets.
    pub environment: Vec<String>,
    /// The name of the format of its outputs.
    pub emits: &'static str,
    /// The syntaxes that the engine claims; `None` if it is asked about all.
    pub syntaxes: Option<Vec<String>>,
    /// The tags of the cases that it is not to be asked about, each with its reason.
    pub declined_tags: BTreeMap<String, String>,
    /// The exit statuses besides 65 that count as rejection, each with the check it stands for.
    pub reject_statuses: BTreeMap<i32, Option<String>>,
    /// `None` in process, where there is no time-out.
    pub timeout: Option<Duration>,
}

/// What an engine file or a handshake says about the engine.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Identity {
    /// Names the engine in reports. Starting the engine never changes it.
    pub name: String,
    /// The name that the engine gave in its handshake.
    pub reported_name: Option<String>,
    /// The version that it gave there.
    pub reported_version: Option<String>,
    /// The release under test.
    pub version: Option<String>,
    pub description: Option<String>,
    pub homepage: Option<String>,
    /// The IRI of the project, the subject of an EARL report.
    pub project: Option<String>,
    pub repository: Option<String>,
    pub download_page: Option<String>,
    /// The date of the release under test.
    pub released: Option<jiff::civil::Date>,
    /// The programming language.
    pub language: Option<String>,
    pub developer: Option<Agent>,
    /// Whoever vouches for the run.
    pub assertor: Option<Agent>,
}

/// A person, an organisation or a program.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    pub name: String,
    pub iri: Option<String>,
    pub homepage: Option<String>,
    pub kind: Option<AgentKind>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AgentKind {
    Person,
    #[serde(alias = "organisation")]
    Organization,
    Software,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Transport {
    #[serde(skip_deserializing)]
    InProcess,
    Command,
    JsonLines,
    Http,
    Sparql,
}

impl Description {
    /// An engine that runs in this process and writes its own canonical form.
    pub fn in_process(name: &str) -> Self {
        Self {
            identity: Identity {
                name: name.to_owned(),
                ..Identity::default()
            },
            transport: Transport::InProcess,
            command: None,
            url: None,
            environment: Vec::new(),
            emits: model::CANONICAL,
            syntaxes: None,
            declined_tags: BTreeMap::new(),
            reject_statuses: BTreeMap::new(),
            timeout: None,
        }
    }

    pub fn declines(&self, syntax: &str) -> Option<String> {
        let claimed = self.syntaxes.as_ref()?;
        (!claimed.iter().any(|name| name == syntax)).then(|| super::unclaimed(syntax))
    }
}

impl AgentKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Person => "person",
            Self::Organization => "organization",
            Self::Software => "software",
        }
    }
}

impl Transport {
    pub fn name(self) -> &'static str {
        match self {
            Self::InProcess => "in-process",
            Self::Command => "command",
            Self::JsonLines => "json-lines",
            Self::Http => "http",
            Self::Sparql => "sparql",
        }
    }
}

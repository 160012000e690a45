//! Everything needed to start an engine, from the command line or an engine file.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::template::{self, Template, Values};
use super::{Description, Identity, Transport, naming};
use crate::run::Redaction;
use model::store::REMOTE;
use model::{CANONICAL, Models, Response};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_START_TIMEOUT: Duration = Duration::from_secs(60);
const DEFAULT_MAX_OUTPUT: usize = 64 << 20;

#[derive(Clone)]
pub struct Config {
    /// The engine file, as the user named it.
    pub file: Option<PathBuf>,
    /// The engine file's `[known-failures]`: a case and the reason why it fails.
    pub known_failures: Vec<(String, String)>,
    /// The engine file's `[known-failure-kinds]`: how each of those cases fails.
    pub known_failure_kinds: BTreeMap<String, String>,
    /// The engine file's `known-failures-file`, which may not exist yet.
    pub known_failures_file: Option<PathBuf>,
    /// The most questions that the engine can take at once.
    pub jobs: Option<usize>,
    /// The time allowed for one case; `--timeout` overwrites it.
    pub timeout: Duration,
    /// What the engine emits, unless it is told or says otherwise.
    pub default_emits: &'static str,
    /// The options that choose just this engine again.
    pub arguments: Vec<String>,

    /// These are the reference engine, and say which formats there are.
    pub(super) models: Models,
    pub(super) fingerprint: Option<String>,
    pub(super) identity: Identity,
    pub(super) transport: Transport,
    pub(super) command: Option<Template>,
    pub(super) url: Option<String>,
    /// Where a SPARQL endpoint takes updates, if not at `url`.
    pub(super) update_url: Option<String>,
    /// The certificates, in PEM, that are trusted in place of the public authorities.
    pub(super) certificate_authority: Option<PathBuf>,
    /// Where commands run; `None` for the current folder.
    pub(super) directory: Option<PathBuf>,
    pub(super) environment: BTreeMap<String, String>,
    /// `None` leaves it to the handshake.
    pub(super) emits: Option<&'static str>,
    pub(super) syntaxes: Option<Vec<String>>,
    pub(super) declined_tags: BTreeMap<String, String>,
    pub(super) reject_statuses: BTreeMap<i32, Option<String>>,
    /// Where the body of a refused request case names the check.
    pub(super) check_pointer: String,
    /// What `{{root}}` stands for, if the server sees the suite elsewhere.
    pub(super) root: Option<String>,
    pub(super) setup: Vec<Template>,
    pub(super) teardown: Vec<Template>,
    pub(super) start_timeout: Duration,
    pub(super) max_output: usize,
}

impl Config {
    /// The reference engine, in process.
    pub fn reference(models: Models) -> Self {
        Self {
            identity: Identity {
                name: "reference".to_owned(),
                version: Some(env!("CARGO_PKG_VERSION").to_owned()),
                language: Some("Rust".to_owned()),
                ..Identity::default()
            },
            emits: Some(CANONICAL),
            ..Self::new("", Transport::InProcess, models)
        }
    }

    /// An engine that the kit does not start, and of which it knows only the name.
    pub fn linked(name: &str, models: Models) -> Self {
        Self::new(name, Transport::InProcess, models)
    }

    /// An engine that is one command per case, named after its program or script.
    pub fn from_command(line: &str, emits: Option<&'static str>, models: Models) -> Result<Self> {
        let command = Template::parse(line)?;
        let named = Self::new(naming::of(command.words()), Transport::Command, models);
        Ok(Self {
            command: Some(command),
            emits,
            ..named
        })
    }

    /// A SPARQL endpoint, named after its host.
    pub fn from_endpoint(url: &str, update_url: Option<&str>, models: Models) -> Result<Self> {
        let host = host_of(url)?;
        update_url.map(host_of).transpose()?;
        Ok(Self {
            url: Some(url.to_owned()),
            update_url: update_url.map(str::to_owned),
            ..Self::new(&host, Transport::Sparql, models)
        })
    }

    pub fn name(&self) -> &str {
        &self.identity.name
    }

    /// Eight hexadecimal digits that tell engine files apart by all that they say, the values of
    /// `[env]` included. More digits would let a reader of a record confirm a guess at a secret.
    /// `None` for an engine without a file.
    pub(crate) fn fingerprint(&self) -> Option<String> {
        self.fingerprint.clone()
    }

    /// Counts these exit statuses as rejection too.
    pub fn reject_with(&mut self, statuses: &[u8]) -> Result<()> {
        for &status in statuses {
            ensure!(
                self.transport == Transport::Command,
                "--reject-status is for an engine that is a command for each case, and {} is not",
                self.name()
            );
            self.reject_statuses.entry(status.into()).or_default();
        }
        Ok(())
    }

    /// What hides the values of `[env]`, as far as they are known before the engine has started.
    pub fn redaction(&self) -> Redaction {
        self.redaction_with(&[])
    }

    /// The same, once these placeholders have values.
    pub(super) fn redaction_with(&self, values: &Values<'_>) -> Redaction {
        let mut redaction = Redaction::default();
        for (variable, value) in &self.environment {
            // Reports give the engine's name, version and files in any case.
            let is_public = *value == self.identity.name
                || self.identity.version.as_ref() == Some(value)
                || ["{dir}", "{cwd}", "{cxtm}"].contains(&value.as_str());
            if is_public {
                continue;
            }
            redaction.hide(variable, &template::fill(value, values));
            // Some placeholders have another value for each case or each start.
            for part in template::between_placeholders(value) {
                redaction.hide(variable, part);
            }
        }
        redaction
    }

    /// The response that stands for an output beyond the limit.
    pub(super) fn too_long(&self) -> Response {
        let limit = self.max_output;
        let message = format!(
            "the output is longer than {} MiB (`max-output-mib` in an engine file raises the limit)",
            limit >> 20
        );
        Response::TooLong { limit, message }
    }

    pub(super) fn emits(&self) -> &'static str {
        self.emits.unwrap_or(self.default_emits)
    }

    /// The description as far as it is known before the engine has started.
    pub fn description(&self) -> Description {
        let mut declined_tags = self.declined_tags.clone();
        if self.transport == Transport::Sparql {
            let reason = "an endpoint is never sent SERVICE or LOAD";
            declined_tags.insert(REMOTE.to_owned(), reason.to_owned());
        }
        Description {
            identity: self.identity.clone(),
            transport: self.transport,
            command: self.command.as_ref().map(|it| it.line().to_owned()),
            url: self.url.clone(),
            environment: self.environment.keys().cloned().collect(),
            emits: self.emits(),
            declined_tags,
            syntaxes: self.syntaxes.clone(),
            reject_statuses: self.reject_statuses.clone(),
            timeout: (self.transport != Transport::InProcess).then_some(self.timeout),
        }
    }

    pub(super) fn new(name: &str, transport: Transport, models: Models) -> Self {
        Self {
            models,
            file: None,
            fingerprint: None,
            known_failures: Vec::new(),
            known_failure_kinds: BTreeMap::new(),
            known_failures_file: None,
            jobs: None,
            timeout: DEFAULT_TIMEOUT,
            identity: Identity {
                name: name.to_owned(),
                ..Identity::default()
            },
            transport,
            command: None,
            url: None,
            update_url: None,
            certificate_authority: None,
            directory: None,
            environment: BTreeMap::new(),
            emits: None,
            syntaxes: None,
            default_emits: CANONICAL,
            arguments: Vec::new(),
            declined_tags: BTreeMap::new(),
            reject_statuses: BTreeMap::new(),
            check_pointer: "/check".to_owned(),
            root: None,
            setup: Vec::new(),
            teardown: Vec::new(),
            start_timeout: DEFAULT_START_TIMEOUT,
            max_output: DEFAULT_MAX_OUTPUT,
        }
    }
}

pub(super) fn host_of(url: &str) -> Result<String> {
    let uri = url.parse::<http::Uri>().ok();
    let uri = uri.filter(|it| matches!(it.scheme_str(), Some("http" | "https")));
    let authority = uri.as_ref().and_then(http::Uri::authority);
    let authority = authority
        .with_context(|| format!("{url} is not a URL that starts with http:// or https://"))?;
    // A password with such a character ends the authority, so that the user is taken for the host.
    let ends_with_host = authority
        .as_str()
        .trim_end_matches(':')
        .ends_with(authority.host());
    anyhow::ensure!(
        ends_with_host || authority.port().is_some(),
        "the port of a URL must be a number; in a password, write `/`, `?` and `#` as %2F, %3F and %23"
    );
    Ok(authority.host().to_owned())
}

//! Engine files: the TOML that describes an engine, and its checks.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::config::host_of;
use super::template::Template;
use super::{Agent, Config, Identity, Transport};
use base::toml_file;
use model::Models;

/// Placeholders that have a value only while a command runs for one case.
const PER_CASE: [&str; 5] = ["{}", "{base}", "{syntax}", "{inputs}", "{input:"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct EngineFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    name: Option<String>,
    version: Option<String>,
    description: Option<String>,
    homepage: Option<String>,
    project: Option<String>,
    repository: Option<String>,
    download_page: Option<String>,
    released: Option<toml::Value>,
    language: Option<String>,
    developer: Option<Agent>,
    assertor: Option<Agent>,

    transport: Option<Transport>,
    command: Option<String>,
    url: Option<String>,
    update_url: Option<String>,
    certificate_authority: Option<PathBuf>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    emits: Option<toml::Spanned<String>>,
    syntaxes: Option<Vec<String>>,
    #[serde(default)]
    declined_tags: BTreeMap<String, String>,
    #[serde(default)]
    reject_statuses: Vec<u8>,
    #[serde(default)]
    check_statuses: BTreeMap<String, u8>,
    check_pointer: Option<String>,
    root: Option<String>,
    setup: Option<Commands>,
    teardown: Option<Commands>,

    timeout: Option<f64>,
    start_timeout: Option<f64>,
    jobs: Option<NonZeroUsize>,
    max_output_mib: Option<NonZeroUsize>,

    #[serde(default)]
    known_failures: IndexMap<String, String>,
    #[serde(default)]
    known_failure_kinds: BTreeMap<String, String>,
    known_failures_file: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a command line, or a list of command lines"
)]
enum Commands {
    One(String),
    Many(Vec<String>),
}

impl Config {
    /// Reads an engine file. Nothing is run.
    pub fn from_file(path: &Path, models: Models) -> Result<Self> {
        read(path, models, None).with_context(|| failure(path))
    }

    /// Reads the file of an engine that the kit does not start, and that so needs no command.
    pub fn described_in(path: &Path, models: Models) -> Result<Self> {
        read(path, models, Some(Transport::InProcess)).with_context(|| failure(path))
    }
}

fn failure(path: &Path) -> String {
    format!("cannot use the engine file {}", path.display())
}

/// `without_command` is the transport of a file that has neither a command nor an address.
fn read(path: &Path, models: Models, without_command: Option<Transport>) -> Result<Config> {
    let bytes = std::fs::read(path)?;
    let file: EngineFile = toml_file::parse(&bytes)?;
    let emits = (file.emits.as_ref()).map(|name| {
        models
            .format(name.get_ref())
            .with_context(|| toml_file::line_of(name, &bytes))
    });
    let emits = emits.transpose()?.map(|format| format.name);
    let transport = match without_command {
        Some(transport) if file.command.is_none() && file.url.is_none() => transport,
        _ => file.transport()?,
    };
    let reject_statuses = file.reject_statuses(transport)?;
    let command = file.command.as_deref().map(Template::parse).transpose()?;
    if let Some(command) = &command
        && transport != Transport::Command
        && let Some(placeholder) = PER_CASE.iter().find(|name| command.uses(name))
    {
        bail!(
            "a long-lived engine is started once, so {placeholder} has no value in its `command`"
        );
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = file.name.unwrap_or_else(|| stem.into_owned());
    ensure!(!name.trim().is_empty(), "`name` is empty");
    ensure!(
        file.syntaxes
            .as_ref()
            .is_none_or(|syntaxes| !syntaxes.is_empty()),
        "`syntaxes` is empty; leave it out to be asked about every syntax"
    );

    ensure!(
        file.check_pointer
            .as_ref()
            .is_none_or(|pointer| pointer.starts_with('/')),
        "`check-pointer` must be a JSON pointer, such as \"/code\""
    );
    ensure!(
        (file.root.as_ref())
            .is_none_or(|root| !root.is_empty() && !root.contains(char::is_control)),
        "`root` must be the path at which the server finds the suite, such as \"/srv/suite\""
    );

    let mut declined_tags = BTreeMap::new();
    for (tag, reason) in file.declined_tags {
        ensure!(
            !reason.trim().is_empty(),
            "the declined tag `{tag}` has no reason"
        );
        declined_tags.insert(
            tag.to_lowercase(),
            Vec::from_iter(reason.split_whitespace()).join(" "),
        );
    }

    let beside = |name| path.parent().unwrap_or(Path::new("")).join(name);
    let defaults = Config::new(&name, transport, models);
    Ok(Config {
        arguments: Vec::new(),
        models,
        file: Some(path.to_owned()),
        fingerprint: Some(fingerprint(&bytes)?),
        known_failures: file.known_failures.into_iter().collect(),
        known_failure_kinds: file.known_failure_kinds,
        known_failures_file: file.known_failures_file.map(beside),
        // Each further job would be a further process, with a start-up of its own.
        jobs: file
            .jobs
            .map(NonZeroUsize::get)
            .or((transport == Transport::JsonLines).then_some(1)),
        timeout: seconds("timeout", file.timeout)?.unwrap_or(defaults.timeout),
        identity: Identity {
            name,
            reported_name: None,
            reported_version: None,
            version: file.version,
            description: file.description,
            homepage: file.homepage,
            project: file.project,
            repository: file.repository,
            download_page: file.download_page,
            released: file.released.map(date).transpose()?,
            language: file.language,
            developer: file.developer,
            assertor: file.assertor,
        },
        transport,
        command,
        url: file.url,
        update_url: file.update_url,
        certificate_authority: file.certificate_authority.map(beside),
        directory: std::path::absolute(path)?.parent().map(Path::to_owned),
        environment: file.env,
        emits,
        default_emits: defaults.default_emits,
        syntaxes: file.syntaxes,
        declined_tags,
        reject_statuses,
        check_pointer: file.check_pointer.unwrap_or(defaults.check_pointer),
        root: file.root,
        setup: templates(file.setup).context("in `setup`")?,
        teardown: templates(file.teardown).context("in `teardown`")?,
        start_timeout: seconds("start-timeout", file.start_timeout)?
            .unwrap_or(defaults.start_timeout),
        max_output: file
            .max_output_mib
            .map_or(defaults.max_output, |mib| mib.get().saturating_mul(1 << 20)),
    })
}

impl EngineFile {
    fn transport(&self) -> Result<Transport> {
        let transport = match (self.transport, &self.url) {
            (None | Some(Transport::Http), Some(_)) => Transport::Http,
            (Some(Transport::Sparql), _) => {
                return self.check_endpoint().map(|()| Transport::Sparql);
            }
            (Some(_), Some(_)) => {
                bail!("`url` goes with `transport = \"http\"` or `\"sparql\"` only")
            }
            (transport, None) => transport.unwrap_or(Transport::Command),
        };
        ensure!(
            self.command.is_some() || self.url.is_some(),
            "it has neither `command` nor `url`"
        );
        ensure!(
            self.update_url.is_none(),
            "`update-url` goes with `transport = \"sparql\"` only"
        );
        let is_https = self.url.as_ref().is_some_and(|it| it.starts_with("https:"));
        ensure!(
            is_https || self.certificate_authority.is_none(),
            "`certificate-authority` goes with a `url` that starts with https:// only"
        );
        if let Some(url) = &self.url {
            ensure!(
                url.starts_with("http://") || url.starts_with("https://"),
                "`url` must start with http:// or https://"
            );
            ensure!(
                !url.contains(['?', '#']),
                "`url` cannot have a query or a fragment"
            );
            ensure!(
                self.command.is_some() || !url.contains("{port}"),
                "{{port}} in `url` needs a `command` that starts the server"
            );
        }
        Ok(transport)
    }

    fn check_endpoint(&self) -> Result<()> {
        host_of(self.url.as_ref().context("an endpoint needs a `url`")?)?;
        self.update_url.as_deref().map(host_of).transpose()?;
        ensure!(
            self.command.is_none() && self.emits.is_none(),
            "an endpoint runs already and names its formats itself, so it takes neither `command` nor `emits`"
        );
        Ok(())
    }

    fn reject_statuses(&self, transport: Transport) -> Result<BTreeMap<i32, Option<String>>> {
        let mut statuses: BTreeMap<_, _> = self
            .reject_statuses
            .iter()
            .map(|&status| (i32::from(status), None))
            .collect();
        for (check, &status) in &self.check_statuses {
            if let Some(Some(other)) = statuses.insert(status.into(), Some(check.clone())) {
                bail!("`check-statuses` gives the status {status} to both {other} and {check}");
            }
        }
        ensure!(
            !statuses.contains_key(&0),
            "the exit status 0 is acceptance, never rejection"
        );
        ensure!(
            statuses.is_empty() || transport == Transport::Command,
            "`reject-statuses` and `check-statuses` go with `transport = \"command\"` only"
        );
        Ok(statuses)
    }
}

/// Comments, the order of keys and the kind of line end do not count.
fn fingerprint(bytes: &[u8]) -> Result<String> {
    let text = base::text::decode(bytes)?.replace("\r\n", "\n");
    let mut content = serde_json::to_value(toml::from_str::<toml::Table>(&text)?)?;
    content.sort_all_objects();
    let digest = Sha256::digest(content.to_string());
    let start = [digest[0], digest[1], digest[2], digest[3]];
    Ok(format!("{:08x}", u32::from_be_bytes(start)))
}

fn templates(commands: Option<Commands>) -> Result<Vec<Template>> {
    let lines = match commands {
        None => Vec::new(),
        Some(Commands::One(line)) => vec![line],
        Some(Commands::Many(lines)) => lines,
    };
    lines.iter().map(|line| Template::parse(line)).collect()
}

fn date(value: toml::Value) -> Result<jiff::civil::Date> {
    let text = match value {
        toml::Value::String(text) => text,
        toml::Value::Datetime(date) => date.to_string(),
        _ => String::new(),
    };
    jiff::civil::Date::strptime("%F", text)
        .ok()
        .context("`released` must be a date, such as 2026-03-31")
}

fn seconds(key: &str, value: Option<f64>) -> Result<Option<Duration>> {
    let Some(value) = value else { return Ok(None) };
    let duration = Duration::try_from_secs_f64(value)
        .ok()
        .filter(|duration| !duration.is_zero());
    duration
        .map(Some)
        .with_context(|| format!("`{key}` must be a number of seconds above 0"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fingerprint_covers_the_content_and_not_its_layout() {
        let of = |text: &str| fingerprint(text.as_bytes()).unwrap();
        let first = of("command = 'a'\nname = '''b\nc'''\n[env]\nA = '1'\nB = '2'\n");
        let same = "# Note\r\nname = '''b\r\nc'''\r\nenv = {B = '2', A = '1'}\r\ncommand = \"a\"";
        let other = "command = 'a'\nname = '''b\nc'''\n[env]\nA = '1'\nB = '3'\n";
        assert_eq!(first.len(), 8);
        assert_eq!(first, of(same));
        assert_ne!(first, of(other));
    }
}

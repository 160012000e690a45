//! The options that choose an engine, shared by every command that asks one.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::catalog::MODELS;
use model::Format;
use runner::engine::{Config, Transport};

pub(super) const HEADING: &str = "Engine (default: the kit's own reference engine)";

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = HEADING)]
pub(crate) struct EngineOptions {
    /// Run this command for each case, without a shell
    ///
    /// {} is the input's path, {base} its base IRI and {syntax} the suite's syntax. {input:NAME}
    /// is the path of a preset's named input, and {inputs} that of a JSON list of them all. Without {}
    /// the input arrives on standard input. Exit status 0 accepts, 65 rejects and 69 says that the
    /// syntax is not supported; any other is a crash.
    #[arg(long, value_name = "COMMAND")]
    cmd: Option<String>,

    /// The format that the command prints [default: cxtm, or what the preset says]
    #[arg(long, value_name = "FORMAT", requires = "cmd", value_parser = format_parser())]
    emits: Option<&'static Format>,

    /// Count this exit status as a rejection, as well as 65 (repeatable)
    #[arg(long = "reject-status", value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    reject_statuses: Vec<u8>,

    /// Test this SPARQL endpoint, whose store must be empty
    ///
    /// Each case's graphs are loaded by SPARQL Update, in place of all that the store holds.
    /// Cases with SERVICE or LOAD are never sent.
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,

    /// Where the endpoint's store takes updates [default: the same URL]
    #[arg(long, value_name = "URL", requires = "endpoint")]
    update_endpoint: Option<String>,

    /// Use the engine that this file describes (repeatable)
    #[arg(long, value_name = "FILE.toml")]
    engine: Vec<PathBuf>,

    /// The time allowed for one case [default: 30, or what the engine file says]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

impl EngineOptions {
    /// Whether the user chose an engine.
    pub(crate) fn is_given(&self) -> bool {
        self.cmd.is_some() || self.endpoint.is_some() || !self.engine.is_empty()
    }

    /// The chosen engines, with distinct names, or else the reference engine. `emits` is for those
    /// that do not say.
    pub(crate) fn configs(&self, emits: &'static str) -> Result<Vec<Config>> {
        let command = self
            .cmd
            .iter()
            .map(|line| Config::from_command(line, self.emits.map(|it| it.name), MODELS));
        let files = self
            .engine
            .iter()
            .map(|path| Config::from_file(path, MODELS));
        let endpoint = (self.endpoint.iter())
            .map(|url| Config::from_endpoint(url, self.update_endpoint.as_deref(), MODELS));
        let configs = command.chain(endpoint).chain(files);
        let mut configs = configs.collect::<Result<Vec<_>>>()?;
        if configs.is_empty() {
            configs.push(Config::reference(MODELS));
        }
        let mut names = HashSet::new();
        for config in &mut configs {
            let name = config.name().to_owned();
            if !names.insert(name.clone()) {
                bail!("two engines are called {name}; give each engine file a `name` of its own");
            }
            config.timeout = self.timeout.unwrap_or(config.timeout);
            config.default_emits = emits;
            config.arguments = self.arguments_for(config);
            config.reject_with(&self.reject_statuses)?;
        }
        Ok(configs)
    }

    /// As [`Self::configs`], for a command that works with one engine.
    pub(crate) fn config(&self, emits: &'static str) -> Result<Config> {
        let mut configs = self.configs(emits)?;
        ensure!(
            configs.len() == 1,
            "this command takes one engine, not {}",
            configs.len()
        );
        Ok(configs.remove(0))
    }

    /// The arguments, unquoted, that choose just this engine again.
    fn arguments_for(&self, config: &Config) -> Vec<String> {
        let mut arguments = Vec::new();
        let mut add = |flag: &str, value: String| arguments.extend([flag.to_owned(), value]);
        if let Some(file) = &config.file {
            add("--engine", file.display().to_string());
        } else if let Some(url) = &self.endpoint
            && config.description().transport == Transport::Sparql
        {
            add("--endpoint", url.clone());
            if let Some(url) = &self.update_endpoint {
                add("--update-endpoint", url.clone());
            }
        } else if let Some(line) = &self.cmd {
            add("--cmd", line.clone());
            if let Some(emits) = self.emits {
                add("--emits", emits.name.to_owned());
            }
        }
        for status in &self.reject_statuses {
            add("--reject-status", status.to_string());
        }
        if let Some(timeout) = self.timeout {
            add("--timeout", timeout.as_secs_f64().to_string());
        }
        arguments
    }
}

pub(super) fn format_parser() -> impl TypedValueParser<Value = &'static Format> {
    let values = MODELS
        .formats()
        .map(|it| PossibleValue::new(it.name).help(it.help));
    PossibleValuesParser::new(values).try_map(|name| MODELS.format(&name))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text
        .parse()
        .ok()
        .and_then(|value| Duration::try_from_secs_f64(value).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("expected a number of seconds above 0")
}

//! What the transports share: the configuration, scratch folders, and building commands from them.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::deadline::Deadline;
use super::process::{self, Ending, Process};
use super::staging::{Stage, Stages, scratch_folder};
use super::template::{self, Template, Values};
use super::{Config, Unavailable};
use crate::run::Redaction;
use base::Cancel;
use model::{Question, Response};

const FIXTURE: &str = "{fixture}";

pub(super) struct Context {
    pub config: Config,
    pub cancel: Cancel,
    /// The folder that `{scratch}` names. Dropping it removes the folder.
    _scratch: TempDir,
    stages: Stages,
    /// The values of the placeholders that every command may use.
    lasting: [(&'static str, String); 4],
}

impl Context {
    pub(super) fn new(config: &Config, cancel: &Cancel) -> Result<Self, Unavailable> {
        let scratch = scratch_folder()?;
        let directory = config.directory.as_deref().unwrap_or(Path::new("."));
        let kit = std::env::current_exe().unwrap_or_else(|_| "cxtm".into());
        Ok(Self {
            config: config.clone(),
            cancel: cancel.clone(),
            lasting: [
                ("{dir}", directory.display().to_string()),
                (
                    "{cwd}",
                    std::env::current_dir()
                        .unwrap_or_default()
                        .display()
                        .to_string(),
                ),
                ("{scratch}", scratch.path().display().to_string()),
                ("{cxtm}", kit.display().to_string()),
            ],
            _scratch: scratch,
            stages: Stages::new()?,
        })
    }

    pub(super) fn redaction(&self) -> Redaction {
        self.config.redaction_with(&self.lasting_values())
    }

    fn lasting_values(&self) -> [(&str, &str); 4] {
        self.lasting
            .each_ref()
            .map(|(name, value)| (*name, value.as_str()))
    }

    /// Writes the input and the files that it includes into a folder of their own.
    pub(super) fn stage(&self, question: &Question<'_>) -> Result<Stage, Unavailable> {
        self.stages.stage(question)
    }

    pub(super) fn too_long(&self) -> Response {
        self.config.too_long()
    }

    /// The engine's own command.
    pub(super) fn engine_command(&self, values: &Values<'_>) -> Command {
        self.command(
            self.config
                .command
                .as_ref()
                .expect("this transport has a command"),
            values,
        )
    }

    /// Runs the `setup` commands that do not load a fixture.
    pub(super) fn set_up(&self) -> Result<(), Unavailable> {
        for command in &self.config.setup {
            if !command.uses(FIXTURE) {
                self.run("setup", command, &[], self.start_deadline())?;
            }
        }
        Ok(())
    }

    /// Runs the `setup` commands that load a fixture.
    pub(super) fn load(
        &self,
        name: &str,
        content: &[u8],
        values: &Values<'_>,
    ) -> Result<(), Unavailable> {
        let loaders = Vec::from_iter(self.config.setup.iter().filter(|it| it.uses(FIXTURE)));
        if loaders.is_empty() {
            return Err(Unavailable::without_loader(name));
        }
        let stage = self.stages.stage_file(name, content)?;
        let values = [values, &[(FIXTURE, stage.path())]].concat();
        for command in loaders {
            self.run("setup", command, &values, self.start_deadline())
                .map_err(|failure| Unavailable(stage.hide_in(&failure.0)))?;
        }
        Ok(())
    }

    /// Runs every `teardown` command, and reports the first that failed.
    pub(super) fn tear_down(&self) -> Result<(), Unavailable> {
        let mut outcome = Ok(());
        for command in &self.config.teardown {
            let deadline = Deadline::after(self.config.start_timeout);
            outcome = outcome.and(self.run("teardown", command, &[], deadline));
        }
        outcome
    }

    pub(super) fn start_deadline(&self) -> Deadline<'_> {
        Deadline::after(self.config.start_timeout).or_on(&self.cancel)
    }

    pub(super) fn case_deadline(&self) -> Deadline<'_> {
        Deadline::after(self.config.timeout).or_on(&self.cancel)
    }

    fn run(
        &self,
        key: &str,
        template: &Template,
        values: &Values<'_>,
        deadline: Deadline<'_>,
    ) -> Result<(), Unavailable> {
        let mut process = Process::spawn(self.command(template, values))
            .map_err(|failure| Unavailable(format!("`{key}` failed: {failure}")))?;
        let what = match process.finish(&[], self.config.max_output, deadline) {
            Ending::Exited { status, .. } if status.success() => return Ok(()),
            Ending::Exited { status, .. } => format!("it {}", process::describe(status)),
            Ending::TooLong => "it printed too much".to_owned(),
            Ending::Stopped(stopped) => format!("its end {}", stopped.describe()),
        };
        let line = template.line();
        let failure = format!("the {key} command `{line}` failed: {what}");
        Err(Unavailable::with_log(failure, &process.kill_and_take_log()))
    }

    fn command(&self, template: &Template, values: &Values<'_>) -> Command {
        let values = [values, &self.lasting_values()].concat();
        let words = template.fill(&values);

        // Systems differ on whether a relative program is found before or after changing folder.
        let program = Path::new(&words[0]);
        let mut command = match &self.config.directory {
            Some(directory) if program.components().count() > 1 => {
                Command::new(directory.join(program))
            }
            _ => Command::new(program),
        };
        command.args(&words[1..]);
        if let Some(directory) = &self.config.directory {
            command.current_dir(directory);
        }
        for (name, value) in &self.config.environment {
            command.env(name, template::fill(value, &values));
        }
        command
    }
}

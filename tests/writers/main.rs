//! `convert` and `generate` as users run them. The round trips are beside the writers.

mod convert;
mod generate;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

struct Folder(TempDir);

struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: &str) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `cxtm` with the words of `line`, split as a shell would.
    fn run(&self, line: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cxtm"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.0.path());
        let output = command.env_remove("CLICOLOR_FORCE").output().unwrap();
        Run {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    fn output(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.status, Some(0), "{line}\n{}{}", run.stdout, run.stderr);
        run.stdout
    }
}

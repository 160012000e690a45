//! Reading from memory, and running `cxtm canon` in a scratch folder.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use cxtm::canon::Locator;
use cxtm::syntax::{Parsed, ReadError, Reader, Syntax};
use flate2::Compression;
use flate2::write::GzEncoder;

pub const XTM_1: &str = "<topicMap xmlns='http://www.topicmaps.org/xtm/1.0/' xmlns:xlink='http://www.w3.org/1999/xlink'>";
pub const XTM_2: &str = "<topicMap xmlns='http://www.topicmaps.org/xtm/' version='2.1'>";

pub fn read(bytes: impl Into<Vec<u8>>, syntax: Syntax) -> Result<Parsed, ReadError> {
    Reader::new().read(bytes, &Locator::new("file:///nowhere/map").unwrap(), syntax)
}

pub fn canonical(bytes: impl Into<Vec<u8>>, syntax: Syntax) -> String {
    let parsed = read(bytes, syntax).unwrap();
    String::from_utf8(parsed.map.canonicalize(&parsed.base).to_bytes()).unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cxtm"));
        command
            .arg("canon")
            .args(arguments)
            .current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn canon(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(arguments))
    }
}

impl Run {
    pub fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().expect("a signal ended the process"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn output(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn fails(self, status: i32, message: &str) {
        assert!(
            self.status == status && self.stdout.is_empty() && self.stderr.contains(message),
            "{self:?}"
        );
    }
}

//! A scratch folder, and what a run of `cxtm` in it gave.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use runner::assessment::{Assessment, Qualification};
use runner::record::{Problem, Record, Row};
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const CXTM: &str = env!("CARGO_BIN_EXE_cxtm");

/// The canonical form of the empty map.
pub const EMPTY_MAP: &str = "<topicMap>\n</topicMap>\n";

/// The cases of the suites called `toy`.
pub const FIRST: &str = "toy/in/first.toy";
pub const SECOND: &str = "toy/in/second.toy";
pub const THIRD: &str = "toy/invalid/third.toy";

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    /// What `--report json=run.json` wrote, or `Null`.
    pub record: Value,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        for (name, content) in files {
            folder.write(name, content);
        }
        folder
    }

    /// Copies the files under `source`, a folder of the checkout, into `target`.
    pub fn copy(&self, source: &str, target: &str) -> &Self {
        for path in files(&checkout(source)) {
            let name = path.strip_prefix(checkout(source)).unwrap();
            let copy = self.path(target).join(name);
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(path, copy).unwrap();
        }
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn append(&self, name: &str, content: &str) -> &Self {
        self.write(name, self.read(name) + content)
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) -> &Self {
        assert!(self.read(name).contains(old), "{name} lacks {old}");
        self.write(name, self.read(name).replace(old, new))
    }

    pub fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path(name)).unwrap();
        self
    }

    /// `cxtm` with the words of `line`, split as a shell would. Scripts that it starts find the
    /// binary in `$CXTM`, and this folder in `$HERE`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(CXTM);
        command.args(shlex::split(line).unwrap());
        command.env("CXTM", CXTM).env("HERE", self.0.path());
        for name in ["CI", "NO_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, command: &mut Command) -> Run {
        if !command.get_args().any(|word| word == "json=run.json") {
            return Run::of(command.output().unwrap());
        }
        // An earlier record must not pass for that of this run.
        let _ = fs::remove_file(self.path("run.json"));
        let mut run = Run::of(command.output().unwrap());
        let record = fs::read(self.path("run.json")).unwrap_or_default();
        run.record = serde_json::from_slice(&record).unwrap_or_default();
        run
    }

    pub fn cxtm(&self, line: &str) -> Run {
        self.run(&mut self.command(line))
    }

    /// Checks the suites in this folder, and keeps the record.
    pub fn check(&self, options: &str) -> Run {
        self.cxtm(&format!("check --root . --report json=run.json {options}"))
    }
}

impl Run {
    pub fn of(output: Output) -> Self {
        Self {
            status: output.status.code().expect("a signal ended the process"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            record: Value::Null,
        }
    }

    /// Standard output, then standard error.
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    /// The standard output of a run that must have succeeded.
    #[track_caller]
    pub fn output(&self) -> String {
        self.exits(0).stdout.clone()
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        let text = self.text();
        assert!(text.contains(words), "no {words:?} in:\n{text}");
        self
    }

    #[track_caller]
    pub fn exits_saying(&self, status: i32, words: &str) -> &Self {
        self.exits(status).says(words)
    }

    #[track_caller]
    pub fn says_once(&self, words: &str) -> &Self {
        let text = self.text();
        assert_eq!(text.matches(words).count(), 1, "{words:?} in:\n{text}");
        self
    }

    #[track_caller]
    pub fn omits(&self, words: &str) -> &Self {
        let text = self.text();
        assert!(!text.contains(words), "{words:?} in:\n{text}");
        self
    }

    /// Asserts the status, that `words` are on standard error, and that there is no output.
    #[track_caller]
    pub fn fails(&self, status: i32, words: &str) {
        assert_eq!(self.exits_saying(status, words).stdout, "");
    }

    /// `outcomes` are those of all rows, in order, with spaces between them.
    #[track_caller]
    pub fn has_outcomes(&self, outcomes: &str) -> &Self {
        let found = self.column("outcome").join(" ");
        assert_eq!(found, outcomes, "{}", self.text());
        self
    }

    #[track_caller]
    pub fn rows(&self) -> &[Value] {
        let rows = self.record["cases"].as_array();
        rows.unwrap_or_else(|| panic!("no record:\n{}", self.text()))
    }

    #[track_caller]
    pub fn row(&self, id: &str) -> &Value {
        self.rows().iter().find(|row| row["id"] == id).expect(id)
    }

    #[track_caller]
    pub fn column(&self, member: &str) -> Vec<&str> {
        let cells = self.rows().iter().map(|row| row[member].as_str());
        cells.map(Option::unwrap_or_default).collect()
    }

    /// Like `has_outcomes`, with `-` for a case about which the engine was not asked.
    #[track_caller]
    pub fn has_responses(&self, responses: &str) -> &Self {
        let cells = self.rows().iter().map(|row| row["response"].as_str());
        let found = Vec::from_iter(cells.map(|cell| cell.unwrap_or("-")));
        assert_eq!(found.join(" "), responses, "{}", self.text());
        self
    }

    #[track_caller]
    pub fn typed_record(&self) -> Record {
        let record = Record::parse(self.record.to_string().as_bytes(), "the record");
        record.unwrap_or_else(|error| panic!("{error}\n{}", self.text()))
    }

    #[track_caller]
    pub fn typed_row(&self, id: &str) -> Row {
        serde_json::from_value(self.row(id).clone()).unwrap()
    }

    /// What fails the run besides its cases, for every engine.
    #[track_caller]
    pub fn problems(&self) -> Vec<Problem> {
        let record = self.typed_record();
        let assessment = Assessment::of(&record);
        assessment.errors().map(|it| it.problem.clone()).collect()
    }

    /// Asserts that this qualifies the results of the first engine.
    #[track_caller]
    pub fn is_qualified_by(&self, expected: Qualification) -> &Self {
        let record = self.typed_record();
        let found = &Assessment::of(&record).engines[0].qualifications;
        assert!(found.contains(&expected), "no {expected:?} in {found:#?}");
        self
    }
}

/// A path in the checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// `word` as one word of a command line.
pub fn quote(word: impl AsRef<Path>) -> String {
    let quoted = shlex::try_quote(word.as_ref().to_str().unwrap());
    quoted.unwrap().into_owned()
}

/// The files under `folder`, at any depth.
pub fn files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
}

/// A signal that the tests were started to ignore, as in a background job, is ignored by the kit too.
#[cfg(unix)]
pub fn is_heeded(signal: &&str) -> bool {
    let script = format!("kill -{signal} $$");
    !Command::new("sh")
        .args(["-c", &script])
        .status()
        .unwrap()
        .success()
}

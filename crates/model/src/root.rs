//! `{{root}}`, the one variable of request files: where the server finds the suite's files.

use std::sync::LazyLock;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::bytes::{NoExpand, Regex};

/// A name must follow the braces, so that malformed JSON such as `{{"a": 1}}` can be sent.
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{\s*([$%\w][^{}\n]*?)\s*\}\}").expect("the pattern is valid"));

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub struct Root<'a>(&'a str);

/// How the path is written, so that a folder's name cannot change what a request says.
#[derive(Clone, Copy)]
pub(super) enum Spelling {
    Plain,
    Url,
    Json,
}

impl<'a> Root<'a> {
    pub fn new(path: &'a str) -> Self {
        Self(path.trim_end_matches('/'))
    }

    pub fn is_used_in(file: &[u8]) -> bool {
        VARIABLE.captures_iter(file).any(|it| &it[1] == b"root")
    }

    /// The first variable that has no value here.
    pub(super) fn other_variable(line: &[u8]) -> Option<String> {
        let other = VARIABLE.captures_iter(line).find(|it| &it[1] != b"root")?;
        Some(String::from_utf8_lossy(&other[0]).into_owned())
    }

    pub(super) fn fill(&self, text: &[u8], spelling: Spelling) -> Vec<u8> {
        let path = self.spelled(spelling);
        VARIABLE.replace_all(text, NoExpand(path.as_bytes())).into()
    }

    /// Puts the variable back where a server repeats the path, so that baselines and records are
    /// the same on every machine.
    pub fn hide_in(&self, text: &[u8]) -> Vec<u8> {
        let spellings = [Spelling::Plain, Spelling::Url, Spelling::Json];
        let paths = spellings.map(|it| regex::escape(&self.spelled(it)));
        match Regex::new(&format!(r"(^|\W)(?:{})([^\w-]|$)", paths.join("|"))) {
            // A bare word may well mean something else in an answer.
            Ok(path) if self.0.contains(['/', '\\']) => {
                path.replace_all(text, b"${1}{{root}}${2}").into()
            }
            _ => text.to_vec(),
        }
    }

    fn spelled(&self, spelling: Spelling) -> String {
        match spelling {
            Spelling::Plain => self.0.to_owned(),
            Spelling::Url => utf8_percent_encode(self.0, RESERVED).to_string(),
            Spelling::Json => {
                let quoted = serde_json::Value::from(self.0).to_string();
                quoted[1..quoted.len() - 1].to_owned()
            }
        }
    }
}

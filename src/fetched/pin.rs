//! A preset's `repository` and `commit`. A suite is data, so both are checked before git sees them.

use anyhow::{Context, Result, bail, ensure};
use base::toml_file;
use regex::Regex;
use serde::Deserialize;
use suite::Preset;
use toml::Spanned;

/// Git takes any other scheme, and `NAME::ADDRESS`, for the name of a program to run. A user or a
/// host that starts with `-` would be an option of ssh's.
const ADDRESS: &str = r"(?x) ^ (
      ( https? | ssh | git ) :// ( (?-u:\w) [^/@]* @ )? (?-u:[\w\[]) [^/@]* ( / .* )?
    | (?-u: \w [\w.-]* @ \w [\w.-]* : [\w~/.] ) .*
    | ( file:// )? / .*
    | [A-Za-z] : [/\\] .*
) $";

pub(crate) struct Pin {
    repository: String,
    commit: String,
}

#[derive(Deserialize)]
struct Keys {
    repository: Option<Spanned<String>>,
    commit: Option<Spanned<String>>,
}

impl Pin {
    /// `None` if the preset names no repository.
    pub(crate) fn of(preset: &Preset) -> Result<Option<Self>> {
        Self::parse(&preset.text).with_context(|| format!("the preset {}", preset.name))
    }

    fn parse(text: &[u8]) -> Result<Option<Self>> {
        let keys: Keys = toml_file::parse(text)?;
        let (repository, commit) = match (keys.repository, keys.commit) {
            (Some(repository), Some(commit)) => (repository, commit),
            (None, None) => return Ok(None),
            _ => bail!("it needs both `repository` and `commit`, or neither"),
        };
        let address = repository.get_ref();
        ensure!(
            Regex::new(ADDRESS)?.is_match(address) && !address.contains(char::is_control),
            "{}: `repository` must be a URL that starts with https, http, ssh, git or file, \
             or USER@HOST:PATH, or an absolute path",
            toml_file::line_of(&repository, text)
        );
        let digits = commit.get_ref();
        ensure!(
            [40, 64].contains(&digits.len()) && digits.bytes().all(|it| it.is_ascii_hexdigit()),
            "{}: `commit` must be all the hexadecimal digits of a commit, since a branch or a tag can move",
            toml_file::line_of(&commit, text)
        );
        Ok(Some(Self {
            commit: digits.to_ascii_lowercase(),
            repository: repository.into_inner(),
        }))
    }

    pub(crate) fn repository(&self) -> &str {
        &self.repository
    }

    pub(crate) fn commit(&self) -> &str {
        &self.commit
    }
}

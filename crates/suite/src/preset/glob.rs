//! Globs over paths. Unlike those of `globset`, they tell what each wildcard matched.

use std::fmt;

use anyhow::{Context, Result, ensure};
use regex::{Regex, RegexBuilder};
use serde::Deserialize;

use super::place::within_root;
use crate::tree::Tree;

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Glob {
    text: String,
    exact: Regex,
    any_case: Regex,
}

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

impl Glob {
    /// What each wildcard matched, if the path matches. `**/` gives its folders with their slashes.
    pub(super) fn captures<'a>(&self, path: &'a str) -> Option<Vec<&'a str>> {
        let found = self.exact.captures(path)?;
        Some(
            found
                .iter()
                .skip(1)
                .map(|it| it.map_or("", |it| it.as_str()))
                .collect(),
        )
    }

    pub(super) fn matches(&self, path: &str) -> bool {
        self.exact.is_match(path)
    }

    pub(super) fn matches_in_any_case(&self, path: &str) -> bool {
        self.any_case.is_match(path)
    }

    /// The folder that holds every match.
    pub(super) fn folder(&self) -> &str {
        let fixed = self.text.split(WILDCARDS).next().unwrap_or_default();
        fixed.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub(super) fn searches_subfolders(&self) -> bool {
        let rest = self.text[self.folder().len()..].trim_start_matches('/');
        rest.contains('/') || rest.contains("**")
    }

    /// Whether a file matches. This goes a folder at a time, so it is quick in a tree of any size.
    pub(super) fn occurs_in(&self, tree: &Tree) -> bool {
        let mut paths = vec![String::new()];
        for step in self
            .text
            .split('/')
            .filter_map(|step| Self::try_from(step.to_owned()).ok())
        {
            let below = |path: &String| {
                let children = tree.children(path).unwrap_or_default().into_iter();
                let children = children.filter(|child| step.matches(&child.name));
                Vec::from_iter(children.map(|child| format!("{path}{}/", child.name)))
            };
            paths = paths.iter().flat_map(below).collect();
        }
        !paths.is_empty()
    }
}

impl TryFrom<String> for Glob {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let text = within_root(&text)?;
        let (mut pattern, mut rest) = (String::new(), text.as_str());
        while let Some(at) = rest.find(WILDCARDS) {
            pattern += &regex::escape(&rest[..at]);
            rest = &rest[at..];
            let until = |end: char| {
                let length = rest
                    .find(end)
                    .with_context(|| format!("`{text}` lacks a `{end}`"))?;
                anyhow::Ok((&rest[1..length], length + 1))
            };
            let (group, length) = match rest.as_bytes() {
                [b'*', b'*', b'/', ..] => ("(?:[^/]+/)*".to_owned(), 3),
                [b'*', b'*'] => (".*".to_owned(), 2),
                [b'*', ..] => ("[^/]*".to_owned(), 1),
                [b'?', ..] => ("[^/]".to_owned(), 1),
                [b'[', ..] => {
                    let (class, length) = until(']')?;
                    let (not, class) = class.strip_prefix('!').map_or(("", class), |it| ("^/", it));
                    (
                        format!("[{not}{}]", regex::escape(class).replace(r"\-", "-")),
                        length,
                    )
                }
                _ => {
                    let (choices, length) = until('}')?;
                    ensure!(
                        choices.contains(',') && !choices.contains(WILDCARDS),
                        "in the glob `{text}`, braces must hold plain choices, as in {{htm,html}}"
                    );
                    (
                        Vec::from_iter(choices.split(',').map(|it| regex::escape(it.trim())))
                            .join("|"),
                        length,
                    )
                }
            };
            pattern += &format!("({group})");
            rest = &rest[length..];
        }
        let pattern = format!("(?s)^{pattern}{}$", regex::escape(rest));
        let build = |any_case| {
            let built = RegexBuilder::new(&pattern)
                .case_insensitive(any_case)
                .build();
            built
                .ok()
                .with_context(|| format!("`{text}` is not a glob"))
        };
        Ok(Self {
            exact: build(false)?,
            any_case: build(true)?,
            text,
        })
    }
}

impl fmt::Display for Glob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_wildcard_tells_what_it_matched() {
        for (glob, path, found) in [
            ("t/**/*.x", "t/a/b/c.d.x", Some(vec!["a/b/", "c.d"])),
            ("./t/**/*.x", "t/c.x", Some(vec!["", "c"])),
            ("t/*.x", "t/a/c.x", None),
            ("t/**", "t/a/c", Some(vec!["a/c"])),
            ("[a-c]?.{x,y+}", "bz.y+", Some(vec!["b", "z", "y+"])),
            ("[!a].x", "a.x", None),
            ("a.x", "abx", None),
        ] {
            let parsed = Glob::try_from(glob.to_owned()).unwrap();
            assert_eq!(parsed.captures(path), found, "{glob}");
        }
    }
}

//! What a preset's templates, places and conditions come to for one case.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::files::Files;
use super::json;
use super::place::{Condition, Piece, Place, Template, Test, Variable, within_root};
use crate::Source;
use base::text;

/// A case, before anything is known of it but where it is.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub files: &'a Files<'a>,
    pub path: &'a str,
    pub captures: &'a [&'a str],
    /// The steps to the case within its file.
    pub steps: &'a [String],
}

/// What a place came to.
pub(super) struct Located {
    pub source: Source,
    /// The file. `None` for a literal.
    pub path: Option<String>,
    pub steps: Vec<String>,
    /// The extension that fits the bytes, if the place tells.
    pub extension: Option<String>,
}

impl Scope<'_> {
    /// The file and the pointer, for messages.
    pub(super) fn shown(&self) -> String {
        match self.steps {
            [] => self.path.to_owned(),
            steps => format!("{}#{}", self.path, json::pointer(steps)),
        }
    }

    /// An error about the case, with its place and line.
    pub(super) fn blame(&self, error: anyhow::Error) -> anyhow::Error {
        let line = || {
            Some(
                self.files
                    .json(self.path)
                    .ok()?
                    .get(self.steps)
                    .ok()??
                    .line(),
            )
        };
        match (!self.steps.is_empty()).then(line).flatten() {
            Some(line) => error.context(format!("{} ({line})", self.shown())),
            None => error.context(self.shown()),
        }
    }

    pub(super) fn variable(&self, variable: Variable) -> &str {
        let (dir, file) = self.path.rsplit_once('/').unwrap_or((".", self.path));
        let (stem, ext) = file.rsplit_once('.').unwrap_or((file, ""));
        match variable {
            Variable::Path => self.path,
            Variable::Dir => dir,
            Variable::File => file,
            Variable::Stem => stem,
            Variable::Ext => ext,
            Variable::Key => self.steps.last().map_or("", String::as_str),
        }
    }

    /// The text, or `None` if a place in it is missing.
    pub(super) fn fill(&self, template: &Template) -> Result<Option<String>> {
        let mut filled = String::new();
        for piece in &template.0 {
            match piece {
                Piece::Text(text) => filled += text,
                Piece::Variable(variable) => filled += self.variable(*variable),
                Piece::Capture(number) => {
                    let missing = || format!("{{{number}}} needs a glob with that many wildcards");
                    filled += self.captures.get(number - 1).with_context(missing)?;
                }
                Piece::TextAt(place) => match self.text(&self.locate(place)?)? {
                    Some(text) => filled += &text,
                    None => return Ok(None),
                },
            }
        }
        Ok(Some(filled))
    }

    /// The first of the templates that can be filled.
    pub(super) fn fill_first(&self, templates: &[Template]) -> Result<Option<String>> {
        templates
            .iter()
            .find_map(|it| self.fill(it).transpose())
            .transpose()
    }

    /// A path from the root.
    pub(super) fn fill_path(&self, template: &Template) -> Result<Option<String>> {
        self.fill(template)?.as_deref().map(within_root).transpose()
    }

    pub(super) fn locate(&self, place: &Place) -> Result<Located> {
        let (path, pointer, as_text) = match place {
            Place::Literal(text) => return Ok(self.nowhere(Some(text.as_bytes().into()))),
            Place::Folder(_) => bail!("only an input can be a folder"),
            Place::File {
                path,
                pointer,
                as_text,
            } => (path, pointer, *as_text),
        };
        let (path, start) = match path {
            Some(path) => (self.fill_path(path)?, &[][..]),
            None => (Some(self.path.to_owned()), self.steps),
        };
        let pointer = pointer.as_ref().map(|it| self.fill(it)).transpose()?;
        let (Some(path), None | Some(Some(_))) = (path, &pointer) else {
            return Ok(self.nowhere(None));
        };
        let file = self.files.source(&path);
        let Some(pointer) = pointer.flatten() else {
            let extension = std::path::Path::new(&path).extension();
            return Ok(Located {
                extension: extension.map(|it| it.to_string_lossy().into_owned()),
                source: file,
                path: Some(path),
                steps: Vec::new(),
            });
        };
        let steps = json::steps(start, &pointer);
        let mut name = [&file.name, "#", &json::pointer(&steps)].concat();
        let mut part: Option<Arc<[u8]>> = None;
        if file.exists() {
            let json = self.files.json(&path)?;
            part = json
                .get(&steps)
                .context(path.clone())?
                .map(|it| it.text().as_bytes().into());
        }
        if let Some(string) = part.take_if(|bytes| as_text && bytes.starts_with(b"\"")) {
            match serde_json::from_slice::<String>(&string) {
                Ok(text) => part = Some(text.into_bytes().into()),
                Err(_) => name += " (not valid text, since it holds a lone surrogate)",
            }
        }
        Ok(Located {
            source: Source { name, part, ..file },
            path: Some(path),
            steps,
            extension: (!as_text).then(|| "json".to_owned()),
        })
    }

    pub(super) fn any_holds(&self, conditions: &[Condition]) -> Result<bool> {
        for condition in conditions {
            if self.holds(condition)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn holds(&self, condition: &Condition) -> Result<bool> {
        let located = self.locate(&condition.place)?;
        let is_json = located.source.part.is_some()
            && matches!(condition.place, Place::File { as_text: false, .. });
        let equals = |value: &Value| {
            anyhow::Ok(match is_json {
                true => serde_json::from_slice::<Value>(&located.source.load()?)
                    .is_ok_and(|it| it == *value),
                false => {
                    self.text(&located)?
                        == Some(value.as_str().map_or(value.to_string(), str::to_owned))
                }
            })
        };
        let holds = located.source.exists()
            && match &condition.test {
                Test::Exists => true,
                Test::IsSet => !is_json || !matches!(&*located.source.load()?, b"false" | b"null"),
                Test::Equals(value) => equals(value)?,
                Test::Differs(value) => !equals(value)?,
            };
        Ok(holds != condition.is_negated)
    }

    fn text(&self, located: &Located) -> Result<Option<String>> {
        if !located.source.exists() {
            return Ok(None);
        }
        let bytes = located.source.load()?;
        let text = text::decode(&bytes).with_context(|| located.source.path())?;
        Ok(Some(text.trim().to_owned()))
    }

    /// Bytes that are in no file, or else what a template that could not be filled points at.
    fn nowhere(&self, part: Option<Arc<[u8]>>) -> Located {
        let file = self.files.source(self.path);
        let name = format!("{} (what the preset names for it)", file.name);
        Located {
            source: Source { name, part, ..file },
            path: None,
            steps: Vec::new(),
            extension: None,
        }
    }
}

impl Located {
    /// Whether one of the two is, or is a part of, the other.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.path.is_some()
            && self.path == other.path
            && self.source.exists()
            && other.source.exists()
            && self.steps.iter().zip(&other.steps).all(|(a, b)| a == b)
    }
}

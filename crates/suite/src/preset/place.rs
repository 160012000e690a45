//! How a preset points at things: templates, places and conditions.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

/// The most places that may be written inside one another.
const MAX_NESTING: usize = 8;

/// Text with placeholders.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Template(pub Vec<Piece>);

pub(super) enum Piece {
    Text(String),
    Variable(Variable),
    /// `{1}`: what the first wildcard matched.
    Capture(usize),
    /// `{text:PLACE}`.
    TextAt(Place),
}

#[derive(Clone, Copy)]
pub(super) enum Variable {
    Path,
    Dir,
    File,
    Stem,
    Ext,
    Key,
}

const VARIABLES: [(&str, Variable); 6] = [
    ("path", Variable::Path),
    ("dir", Variable::Dir),
    ("file", Variable::File),
    ("stem", Variable::Stem),
    ("ext", Variable::Ext),
    ("key", Variable::Key),
];

/// Where some bytes are.
pub(super) enum Place {
    Literal(String),
    Folder(Template),
    File {
        /// `None` for the file that holds the case.
        path: Option<Template>,
        pointer: Option<Template>,
        /// Whether a JSON string stands for its characters.
        as_text: bool,
    },
}

pub(super) struct Condition {
    pub place: Place,
    pub test: Test,
    pub is_negated: bool,
}

/// A place that is missing passes none of these.
pub(super) enum Test {
    Exists,
    /// It is neither `false` nor `null`.
    IsSet,
    Equals(serde_json::Value),
    Differs(serde_json::Value),
}

impl Template {
    fn parse(text: &str, depth: usize) -> Result<Self> {
        ensure!(
            depth < MAX_NESTING,
            "placeholders are nested more than {MAX_NESTING} deep"
        );
        let (mut pieces, mut rest) = (Vec::new(), text);
        while let Some((before, after)) = rest.split_once('{') {
            let (inside, after) = split_outside_braces(after, "}")
                .with_context(|| format!("`{text}` lacks a `}}`"))?;
            let variable = VARIABLES.iter().find(|(name, _)| *name == inside);
            let piece = match (variable, inside.parse()) {
                (Some(&(_, variable)), _) => Piece::Variable(variable),
                (_, Ok(number @ 1..)) => Piece::Capture(number),
                _ if inside.starts_with("text:") => Piece::TextAt(Place::parse(inside, depth + 1)?),
                _ => bail!(
                    "there is no placeholder {{{inside}}}; there are {{{}}}, {{1}}, {{2}}, … and {{text:LOCATION}}",
                    VARIABLES.map(|(name, _)| name).join("}, {")
                ),
            };
            pieces.extend([Piece::Text(before.to_owned()), piece]);
            rest = after;
        }
        pieces.push(Piece::Text(rest.to_owned()));
        Ok(Self(pieces))
    }
}

impl Place {
    pub(super) fn is_folder(&self) -> bool {
        matches!(self, Self::Folder(_))
    }

    fn parse(text: &str, depth: usize) -> Result<Self> {
        if let Some(literal) = text.strip_prefix("literal:") {
            return Ok(Self::Literal(literal.to_owned()));
        }
        let (as_text, rest) = text
            .strip_prefix("text:")
            .map_or((false, text), |it| (true, it));
        let template = |text| Template::parse(text, depth);
        let (path, pointer) = match split_outside_braces(rest, "#") {
            Some((path, pointer)) => (path, Some(pointer)),
            None if rest.ends_with('/') && !as_text => return Ok(Self::Folder(template(rest)?)),
            None => (rest, None),
        };
        ensure!(
            !rest.starts_with('/'),
            "`{text}` points outside the root; a JSON pointer starts with `#`"
        );
        ensure!(!rest.is_empty(), "a location cannot be empty");
        ensure!(
            pointer.is_none_or(|it| it.is_empty() || it.starts_with('/')),
            "in `{text}`, the JSON pointer after `#` must start with `/`"
        );
        Ok(Self::File {
            path: (!path.is_empty()).then(|| template(path)).transpose()?,
            pointer: pointer.map(template).transpose()?,
            as_text,
        })
    }
}

impl TryFrom<String> for Template {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        Self::parse(&text, 0)
    }
}

impl TryFrom<String> for Place {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        Self::parse(&text, 0)
    }
}

impl TryFrom<String> for Condition {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let (is_not, rest) = text
            .strip_prefix("not ")
            .map_or((false, &*text), |it| (true, it));
        let value = |json| {
            let value = serde_json::from_str(json).ok();
            value.with_context(|| {
                format!("in `{text}`, the value must be JSON; a string goes in double quotes")
            })
        };
        let compared = ["==", "!="]
            .into_iter()
            .filter_map(|sign| Some((split_outside_braces(rest, sign)?, sign)));
        let (place, test) = match (
            rest.strip_prefix("exists "),
            compared.min_by_key(|it| it.0.0.len()),
        ) {
            (Some(place), _) => (place, Test::Exists),
            (_, Some(((place, json), "=="))) => (place, Test::Equals(value(json)?)),
            (_, Some(((place, json), _))) => (place, Test::Differs(value(json)?)),
            _ => (rest, Test::IsSet),
        };
        ensure!(
            !place.starts_with('!')
                && ![" = ", " == ", " and ", " or ", "&&", "||"]
                    .iter()
                    .any(|it| place.contains(it)),
            "`{text}` is not a condition; write LOCATION, exists LOCATION, LOCATION == JSON or LOCATION != JSON, perhaps after `not`"
        );
        Ok(Self {
            place: Place::parse(place.trim(), 0)?,
            test,
            is_negated: is_not,
        })
    }
}

fn split_outside_braces<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        match (text[at..].strip_prefix(separator), c) {
            (Some(after), _) if depth == 0 => return Some((&text[..at], after)),
            (_, '{') => depth += 1,
            (_, '}') => depth -= 1,
            _ => {}
        }
    }
    None
}

/// A path without `.` and `..`. It is an error for it to leave the root.
pub(super) fn within_root(path: &str) -> Result<String> {
    let mut steps = Vec::new();
    let mut is_inside = !path.starts_with('/') && !std::path::Path::new(path).is_absolute();
    for step in path.split('/') {
        match step {
            "" | "." => {}
            ".." => is_inside &= steps.pop().is_some(),
            _ => steps.push(step),
        }
    }
    ensure!(
        is_inside,
        "`{path}` points outside the root; paths start from the folder that --root names"
    );
    Ok(steps.join("/"))
}

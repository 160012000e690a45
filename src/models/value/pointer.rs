//! JSON Pointers (RFC 6901), with wildcards.

use std::fmt;

use super::Incomparable;

/// A path into a value. `/` alone is the whole value, since a spreadsheet cell cannot say "".
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Pointer(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// A key, or an index from 0.
    Name(String),
    /// `*`: every item or member.
    Each,
    /// `**`, at the end: the value itself and everything inside it.
    Within,
}

impl Pointer {
    pub(super) fn parse(text: &str) -> Result<Self, Incomparable> {
        if matches!(text, "" | "/") {
            return Ok(Self::default());
        }
        let bad = |why: &str| {
            Err(Incomparable(format!(
                "`{text}` is not a JSON pointer: {why}"
            )))
        };
        let Some(steps) = text.strip_prefix('/') else {
            return bad("it must start with `/`, as in /data/0/name");
        };
        if steps
            .split('~')
            .skip(1)
            .any(|rest| !rest.starts_with(['0', '1']))
        {
            return bad("write `~` as `~0`, and a `/` inside a key as `~1`");
        }
        if steps.split('/').rev().skip(1).any(|step| step == "**") {
            return bad("`**` can only come last");
        }
        let steps = steps.split('/').map(|step| match step {
            "*" => Step::Each,
            "**" => Step::Within,
            name => Step::Name(name.replace("~1", "/").replace("~0", "~")),
        });
        Ok(Self(steps.collect()))
    }

    /// Whether one of the two can lead to, or through, what the other leads to.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let mut steps = self.0.iter().zip(&other.0);
        !steps.any(|pair| matches!(pair, (Step::Name(a), Step::Name(b)) if a != b))
    }

    pub(super) fn then(&self, step: Step) -> Self {
        Self([&self.0[..], &[step]].concat())
    }
}

impl Step {
    pub(super) fn name(name: &(impl ToString + ?Sized)) -> Self {
        Self::Name(name.to_string())
    }

    pub(super) fn admits(&self, key_or_index: &str) -> bool {
        !matches!(self, Self::Name(name) if name != key_or_index)
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("/");
        }
        self.0.iter().try_for_each(|step| match step {
            Step::Name(name) => write!(f, "/{}", name.replace('~', "~0").replace('/', "~1")),
            Step::Each => f.write_str("/*"),
            Step::Within => f.write_str("/**"),
        })
    }
}

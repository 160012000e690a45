//! JSON Pointers (RFC 6901), with wildcards.

use std::fmt;

use super::Incomparable;
use base::json_pointer;

/// A path into a value. `/` alone is the whole value, since a spreadsheet cell cannot say "".
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Pointer(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// A key, or an index from 0.
    Name(String),
    /// `*`: every item or member.
    Each,
    /// `**`: the value itself and everything inside it.
    Within,
}

impl Pointer {
    pub(super) fn parse(text: &str) -> Result<Self, Incomparable> {
        let pointer = Self::parse_deep(text)?;
        if pointer
            .0
            .iter()
            .rev()
            .skip(1)
            .any(|step| *step == Step::Within)
        {
            return Err(Incomparable(format!(
                "`{text}` is not a JSON pointer: `**` can only come last"
            )));
        }
        Ok(pointer)
    }

    /// Like [`Self::parse`], but `**` may stand anywhere, for any number of steps.
    pub(super) fn parse_deep(text: &str) -> Result<Self, Incomparable> {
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

        let steps = steps.split('/').map(|step| match step {
            "*" => Step::Each,
            "**" => Step::Within,
            name => Step::Name(json_pointer::unescape(name)),
        });
        Ok(Self(steps.collect()))
    }

    /// Reads the pointers of an option, which must not lie outside this part.
    pub(super) fn related(
        &self,
        texts: &[String],
        what: &str,
        parse: fn(&str) -> Result<Self, Incomparable>,
    ) -> Result<Vec<Self>, Incomparable> {
        let mut pointers = Vec::new();
        for text in texts {
            let pointer = parse(text)?;
            let can_be_anywhere =
                pointer.0.contains(&Step::Within) && pointer.0.last() != Some(&Step::Within);
            if !can_be_anywhere && !pointer.overlaps(self) {
                return Err(Incomparable(format!(
                    "the {what} {pointer} is outside the compared part {self}; both pointers start at the whole result"
                )));
            }
            pointers.push(pointer);
        }
        Ok(pointers)
    }

    /// Whether one of the two can lead to, or through, what the other leads to.
    fn overlaps(&self, other: &Self) -> bool {
        let mut steps = self.0.iter().zip(&other.0);
        !steps.any(|pair| matches!(pair, (Step::Name(a), Step::Name(b)) if a != b))
    }

    pub(super) fn then(&self, step: Step) -> Self {
        Self([&self.0[..], &[step]].concat())
    }
}

/// What is left of some pointers at one place in a value.
#[derive(Clone)]
pub(super) struct Paths<'p>(Vec<&'p [Step]>);

impl<'p> Paths<'p> {
    pub(super) fn of(pointers: &'p [Pointer]) -> Self {
        Self::new(pointers.iter().map(|pointer| &*pointer.0))
    }

    /// Whether no pointer leads to this place or below it.
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a pointer leads to this very place.
    pub(super) fn end_here(&self) -> bool {
        self.0.iter().any(|path| path.is_empty())
    }

    /// The paths at the child with this key or index.
    pub(super) fn below(&self, name: &str) -> Self {
        Self::new(self.0.iter().filter_map(|&path| match path {
            [Step::Within, ..] => Some(path),
            [step, rest @ ..] if step.admits(name) => Some(rest),
            _ => None,
        }))
    }

    fn new(paths: impl Iterator<Item = &'p [Step]>) -> Self {
        let mut all = Vec::new();
        for path in paths {
            // A `**` may also stand for no step at all.
            for rest in std::iter::successors(Some(path), |path| path.strip_prefix(&[Step::Within]))
            {
                all.extend((!all.contains(&rest)).then_some(rest));
            }
        }
        Self(all)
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
            Step::Name(name) => write!(f, "/{}", json_pointer::escape(name)),
            Step::Each => f.write_str("/*"),
            Step::Within => f.write_str("/**"),
        })
    }
}

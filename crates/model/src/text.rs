//! Results that are plain text, such as event streams and HTML.

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::{
    Canonical, Comparison, Difference, DifferenceKind, Explanation, Format, Model, Output, Profile,
    Spelling,
};
use base::byte_diff::{Flaw, visible};

pub struct Text;

/// What `[compare]` may hold.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Options {
    line_ends: Option<Strictness>,
    last_line_feed: Option<Strictness>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Strictness {
    Exact,
    Any,
}

/// How two texts differ, if their first difference is in what a line says.
#[derive(Clone, Copy, Debug)]
enum Kind {
    Spelling(Spelling),
    Order,
    MissingLines,
    ExtraLines,
    WrongLine,
}

const PROFILE: Profile = Profile::new(
    "text",
    &[Format::new("text", "Text, compared as the suite says", &[])],
);

impl Model for Text {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn check_options(&self, comparison: &Comparison) -> Result<Option<&'static str>> {
        comparison.options::<Options>()?;
        Ok(None)
    }

    fn canonicalize<'a>(
        &self,
        output: &'a Output,
        comparison: &Comparison,
        _: Option<&[u8]>,
    ) -> Result<Canonical<'a>> {
        Ok(Canonical::new(
            comparison.options::<Options>()?.apply(&output.bytes),
        ))
    }

    fn check_canonical(&self, bytes: &[u8], as_baseline: Option<&Comparison>) -> Result<()> {
        let Some(comparison) = as_baseline else {
            ensure!(
                !bytes.is_empty() && str::from_utf8(bytes).is_ok(),
                "not text"
            );
            return Ok(());
        };
        let options: Options = comparison.options()?;
        // Unless a suite says that it means them, such line ends come from the checkout.
        let is_converted = options.line_ends.is_none() && bytes.ends_with(b"\r\n");
        ensure!(
            !is_converted && options.apply(bytes) == bytes,
            "not written with the `[compare]` options of its suite; write it again"
        );
        Ok(())
    }

    fn explain(&self, expected: &[u8], found: &[u8], _input: &[u8]) -> Option<Explanation> {
        let (flaw, number) = Flaw::first(expected, found);
        if flaw != Flaw::Other {
            return Some(Explanation::of_bytes(expected, found));
        }
        let (old, new) = (
            lines(expected).nth(number - 1)?,
            lines(found).nth(number - 1)?,
        );
        Some(Explanation::of_first(
            Kind::between(expected, found),
            |it| {
                it.at(number)
                    .expected(visible(old, Some(new)))
                    .found(visible(new, Some(old)))
            },
        ))
    }
}

impl Kind {
    fn between(expected: &[u8], found: &[u8]) -> Self {
        let [old, new] = [expected, found].map(String::from_utf8_lossy);
        let sorted = |text| {
            let mut lines = Vec::from_iter(lines(text));
            lines.sort_unstable();
            lines
        };
        if has_lines_of(expected, found) {
            Self::MissingLines
        } else if has_lines_of(found, expected) {
            Self::ExtraLines
        } else if sorted(expected) == sorted(found) {
            Self::Order
        } else {
            Spelling::between(&old, &new).map_or(Self::WrongLine, Self::Spelling)
        }
    }
}

impl DifferenceKind for Kind {
    fn title(&self) -> String {
        let title = match self {
            Self::Spelling(spelling) => spelling.title(),
            Self::Order => "the same lines in another order",
            Self::MissingLines => "missing lines",
            Self::ExtraLines => "extra lines",
            Self::WrongLine => "wrong text",
        };
        title.to_owned()
    }

    fn sentence(&self, difference: &Difference) -> String {
        let (line, expected, found) = (&difference.place, &difference.expected, &difference.found);
        format!("line {line}: expected `{expected}`, found `{found}`")
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

/// Whether `whole` has all lines of `part`, in their order.
fn has_lines_of(whole: &[u8], part: &[u8]) -> bool {
    let mut rest = lines(whole);
    lines(part).all(|line| rest.any(|it| it == line))
}

impl Options {
    fn apply(&self, bytes: &[u8]) -> Vec<u8> {
        let mut text = Vec::with_capacity(bytes.len() + 1);
        let any_line_ends = self.line_ends == Some(Strictness::Any);
        for line in lines(bytes) {
            match line.strip_suffix(b"\r\n").filter(|_| any_line_ends) {
                Some(content) => text.extend(content.iter().chain(b"\n")),
                None => text.extend(line),
            }
        }
        if self.last_line_feed == Some(Strictness::Any) && !text.ends_with(b"\n") {
            text.push(b'\n');
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_is_titled_by_the_kind_of_difference() {
        for (found, cause) in [
            ("é a\nc\n", "missing lines"),
            ("é a\nx\nb\nc\n", "extra lines"),
            ("b\né a\nc\n", "the same lines in another order"),
            ("é a\r\nb\r\nc\r\n", "text has other line ends"),
            ("é  a\nb\nc\n", "text has other white space"),
            ("e\u{301} a\nb\nc\n", "text is in another Unicode form"),
            ("? a\nb\nc\n", "characters beyond ASCII are wrong"),
            ("é A\nb\nc\n", "text is in another letter case"),
            ("é a\nb\nc", "the output lacks the final line feed"),
            ("é a\nmissing lines\nc\n", "wrong text"),
        ] {
            let explanation = Text.explain("é a\nb\nc\n".as_bytes(), found.as_bytes(), &[]);
            assert_eq!(explanation.unwrap().cause(), cause, "{found:?}");
        }
    }
}

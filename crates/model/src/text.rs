//! Results that are plain text, such as event streams and HTML.

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::{Canonical, Comparison, Explanation, Format, Model, Output, Profile};
use base::byte_diff::{byte_summary, visible};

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

const PROFILE: Profile = Profile::new(
    "text",
    &[Format {
        name: "text",
        help: "Text, compared as the suite says",
        is_dump: false,
        syntaxes: &[],
        advice_if_unstable: None,
    }],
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
        let lines = |text| <[u8]>::split_inclusive(text, |&byte| byte == b'\n');
        let (number, (old, new)) = (1..)
            .zip(lines(expected).zip(lines(found)))
            .find(|(_, (old, new))| old != new)?;
        let summary = match old.trim_ascii() == new.trim_ascii() {
            true => byte_summary(expected, found),
            false => format!(
                "line {number}: expected `{}`, found `{}`",
                visible(old, Some(new)),
                visible(new, Some(old))
            ),
        };
        Some(Explanation {
            summary,
            detail: String::new(),
        })
    }
}

impl Options {
    fn apply(&self, bytes: &[u8]) -> Vec<u8> {
        let mut text = Vec::with_capacity(bytes.len() + 1);
        let any_line_ends = self.line_ends == Some(Strictness::Any);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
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

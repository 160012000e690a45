//! Saying how two canonical forms differ. The bytes decide; this only explains.
//!
//! One wrong identifier renumbers every topic, so two maps are compared by the identity of their
//! topics: `subjects` pairs the topics, `side` hashes each statement in terms of those pairs,
//! `model` reports the statements whose hashes do not cancel, and if all do, `order` reports what
//! stands in the wrong place. Text is made only for the few differences that are shown.

mod kind;
mod model;
mod order;
mod side;
mod subjects;
#[cfg(test)]
mod tests;
mod words;

use std::fmt;

use foldhash::quality::RandomState;
use unicode_normalization::is_nfc;

use kind::Kind;
use side::{Hashed, Side};
use subjects::Subjects;

use crate::syntax::cxtm::document::Document;
use ::model::{Explanation, LISTED};
use base::byte_diff::labelled_diff;

type Differences = ::model::Differences<Kind>;

/// Explains how the CXTM document `found` differs from `expected`, unless their bytes are equal.
///
/// Differences are told in the model's terms, as by `cxtm diff`. Where one side is not CXTM, or
/// the two differ only in spelling, the explanation is a diff of the bytes.
///
/// ```
/// # use topic_maps as cxtm;
/// use cxtm::canon::Locator;
/// use cxtm::syntax::{Reader, Syntax, diff};
///
/// let base = Locator::for_document("file:///maps/opera.ctm")?;
/// let canonical = |ctm: &str| {
///     let parsed = Reader::new().read(ctm, &base, Syntax::Ctm);
///     parsed.map(|parsed| parsed.map.canonicalize(&base).to_bytes())
/// };
/// let (expected, found) = (canonical("tosca . turandot .")?, canonical("tosca .")?);
/// assert_eq!(diff(&expected, &found).unwrap().to_string(), "the map lacks the topic #turandot\n");
/// assert!(diff(&expected, &expected).is_none());
/// assert!(diff(&expected, b"not CXTM").unwrap().to_string().contains("+not CXTM"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn diff(expected: &[u8], found: &[u8]) -> Option<Diff> {
    (expected != found).then(|| match topic_maps(expected, found) {
        Some(explanation) => Diff(explanation.detail()),
        None => Diff(labelled_diff(["expected", "found"], expected, found)),
    })
}

/// How two CXTM documents differ, from [`diff`].
///
/// It is displayed as lines that are bounded in length and safe to print, in words that may change.
#[derive(Clone, Debug)]
pub struct Diff(String);

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Explains two CXTM documents by the identity of their topics. `None` if the byte diff says it
/// better: one of them is not CXTM, or they differ only in spelling.
pub(crate) fn topic_maps(baseline: &[u8], output: &[u8]) -> Option<Explanation> {
    let parse = |bytes| Document::parse(str::from_utf8(bytes).ok()?).ok();
    let (baseline, output) = rayon::join(|| parse(baseline), || parse(output));
    differences(&baseline?, &output?, LISTED)
}

/// What is wrong with `found` if `expected` is right, with the first `limit` differences listed.
pub(crate) fn differences(
    expected: &Document<'_>,
    found: &Document<'_>,
    limit: usize,
) -> Option<Explanation> {
    let mut differences = Differences::new(limit);
    // The hasher is seeded afresh, so that no input can be made to collide. Nothing is ordered by a
    // hash.
    let hasher = RandomState::default();
    let hashed: [_; 2] = rayon::join(
        || Hashed::new(expected, &hasher),
        || Hashed::new(found, &hasher),
    )
    .into();
    let subjects = Subjects::of(hashed.each_ref());
    let side = |index: usize| Side::new(&hashed[index], &subjects.of_topic[index]);
    let sides = rayon::join(|| side(0), || side(1));
    let sides = [&sides.0, &sides.1];
    model::compare(sides, &subjects, &mut differences);
    if differences.count() == 0 {
        order::compare(sides, &mut differences);
    }
    if texts_not_in_nfc(found) > texts_not_in_nfc(expected) {
        differences.suspect(Kind::UnicodeForm);
    }
    differences.finish()
}

fn texts_not_in_nfc(document: &Document<'_>) -> usize {
    let texts = document.all_texts().iter();
    texts.filter(|it| !it.is_ascii() && !is_nfc(it)).count()
}

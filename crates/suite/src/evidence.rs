//! What a case's expected result rests on: statements with `;` between them.
//!
//! A statement that ends in `[INPUT]` or `[INPUT/BASELINE]`, the first 16 digits of those digests,
//! holds only of just those files. So an edit drops what engines said of the case as it was.

use super::{Case, Source};
use base::Digest;

const DIGITS: usize = 16;

impl Case {
    /// The statements that hold, without their digests.
    pub fn evidence(&self) -> String {
        let holding = self
            .statements()
            .filter_map(|(text, holds)| holds.then_some(text));
        Vec::from_iter(holding).join("; ")
    }

    /// The statements about files that have changed since.
    pub(super) fn stale_evidence(&self) -> impl Iterator<Item = &str> {
        self.statements()
            .filter_map(|(text, holds)| (!holds).then_some(text))
    }

    fn statements(&self) -> impl Iterator<Item = (&str, bool)> {
        let statements = self
            .notes
            .evidence
            .split(';')
            .map(str::trim)
            .filter(|it| !it.is_empty());
        statements.map(|statement| match tie(statement) {
            Some((text, tie)) => (text, tie.eq_ignore_ascii_case(&self.tie())),
            None => (statement, true),
        })
    }

    fn tie(&self) -> String {
        let digests = [
            self.input_digest(),
            self.expect.baseline().and_then(Source::digest),
        ];
        let start = |digest: &Digest| digest.hex()[..DIGITS].to_owned();
        Vec::from_iter(digests.iter().flatten().map(start)).join("/")
    }
}

/// The text of a statement, and the digests at its end.
fn tie(statement: &str) -> Option<(&str, &str)> {
    let (text, tie) = statement.strip_suffix(']')?.rsplit_once('[')?;
    let is_digest =
        |digits: &str| digits.len() == DIGITS && digits.bytes().all(|it| it.is_ascii_hexdigit());
    tie.split('/')
        .all(is_digest)
        .then_some((text.trim_end(), tie))
}

//! Saying how two canonical forms differ. The bytes decide; this only explains.

mod bytes;

pub(crate) use bytes::{byte_diff, byte_summary};

/// How an engine's output differs from a baseline. Both parts are bounded and safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Explanation {
    /// One line.
    pub summary: String,
    /// A line for each difference.
    pub detail: String,
}

/// Explains two CXTM documents by the identity of their topics. `None` if the byte diff says it
/// better: one of them is not CXTM, or they differ only in spelling.
pub(crate) fn topic_maps(baseline: &[u8], output: &[u8]) -> Option<Explanation> {
    let _ = (baseline, output);
    None
}

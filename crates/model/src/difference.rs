//! How two canonical forms differ.

/// How an engine's output differs from what is expected. All parts are bounded and safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    pub summary: String,
    pub detail: String,
}

impl Explanation {
    /// What failures with this kind of difference have in common, such as "missing topic".
    pub fn cause(&self) -> String {
        "wrong output".to_owned()
    }

    /// One line.
    pub fn summary(&self) -> String {
        self.summary.clone()
    }

    /// A line for each difference. If this is empty, a byte diff takes its place.
    pub fn detail(&self) -> String {
        self.detail.clone()
    }
}

//! Results of formats other than Topic Maps: from JSON to canonical bytes, and why two differ.

mod comparison;
mod explain;
mod json;
mod pointer;
#[cfg(test)]
mod tests;
mod xml;

pub(crate) use comparison::Comparison;
pub(crate) use explain::{differences, explain};
pub(crate) use json::read_json;
pub(crate) use xml::read_xml;

/// Why a result cannot be compared, or a comparison cannot be made as written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Unfit(String);

impl From<canon::value::Error> for Unfit {
    fn from(error: canon::value::Error) -> Self {
        Self(error.to_string())
    }
}

// A manifest's `[compare]` table as flags, so that a baseline can be made from expected JSON.
#[derive(Debug, clap::Args)]
#[group(id = "values")]
pub(crate) struct Options {
    /// Keep only this part, such as /data
    #[arg(long, value_name = "POINTER", help_heading = "JSON")]
    part: Option<String>,
    /// Ignore the order of the lists here, such as /data/*/tags (repeatable)
    #[arg(long, value_name = "POINTER", help_heading = "JSON")]
    unordered: Vec<String>,
    /// Put strings and keys in Unicode normalization form C
    #[arg(long, help_heading = "JSON")]
    normalize: bool,
}

impl Options {
    pub(crate) fn is_given(&self) -> bool {
        self.part.is_some() || !self.unordered.is_empty() || self.normalize
    }

    /// The compared value of the JSON document called `name`.
    pub(crate) fn read(&self, json: &[u8], name: &str) -> anyhow::Result<canon::value::Value> {
        let part = self.part.as_deref().unwrap_or_default();
        let comparison = Comparison::new(part, &self.unordered, self.normalize)?;
        Ok(comparison.apply(read_json(json, name)?)?)
    }

    /// The canonical form of the JSON document called `name`, or of an answer with it as its body.
    pub(crate) fn canonicalize(
        &self,
        json: &[u8],
        name: &str,
        http_status: Option<u16>,
    ) -> anyhow::Result<String> {
        Ok(comparison::with_status(self.read(json, name)?, http_status)?.to_xml()?)
    }
}

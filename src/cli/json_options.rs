//! The options of the commands that read JSON as a value.

use canon::value::Value;

use crate::models::value::{Projection, read_json};

// A manifest's `[compare]` table as flags, so that a baseline can be made from expected JSON.
#[derive(Debug, clap::Args)]
#[group(id = "values")]
pub(super) struct JsonOptions {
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

impl JsonOptions {
    pub(super) fn is_given(&self) -> bool {
        self.part.is_some() || !self.unordered.is_empty() || self.normalize
    }

    /// The compared value of the JSON document called `name`.
    pub(super) fn read(&self, json: &[u8], name: &str) -> anyhow::Result<Value> {
        let part = self.part.as_deref().unwrap_or_default();
        let projection = Projection::new(part, &self.unordered, self.normalize)?;
        Ok(projection.apply(read_json(json, name)?)?)
    }
}

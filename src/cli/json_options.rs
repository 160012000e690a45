//! The options of the commands that read JSON as a value.

use anyhow::Context;

use model::value::{Options, Projection, read_json};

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
    /// Ignore the order of the lists here, and their repeats (repeatable)
    #[arg(long = "set", value_name = "POINTER", help_heading = "JSON")]
    sets: Vec<String>,
    /// Drop the members here, such as /**/id (repeatable)
    #[arg(long, value_name = "POINTER", help_heading = "JSON")]
    ignore: Vec<String>,
    /// Compare the tagged scalars of a type by value, as in float=float64 (repeatable)
    #[arg(long, value_name = "TYPE=METHOD", help_heading = "JSON")]
    tagged: Vec<String>,
}

impl JsonOptions {
    pub(super) fn is_given(&self) -> bool {
        let lists = [&self.unordered, &self.sets, &self.ignore, &self.tagged];
        self.part.is_some() || self.normalize || lists.iter().any(|list| !list.is_empty())
    }

    /// The compared value of the JSON document called `name`.
    pub(super) fn read(&self, json: &[u8], name: &str) -> anyhow::Result<canon::value::Value> {
        let tagged = self.tagged.iter().map(|pair| {
            let (tag, method) = pair.split_once('=').context("expected TYPE=METHOD")?;
            Ok((tag.to_owned(), serde_json::from_value(method.into())?))
        });
        let projection = Projection::new(Options {
            part: self.part.clone().unwrap_or_default(),
            unordered: self.unordered.clone(),
            sets: self.sets.clone(),
            ignore: self.ignore.clone(),
            normalize: self.normalize,
            tagged: tagged.collect::<anyhow::Result<_>>().context("--tagged")?,
            ..Options::default()
        })?;
        Ok(projection.apply(read_json(json, name)?)?)
    }
}

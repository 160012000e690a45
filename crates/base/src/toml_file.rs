//! The TOML files that users write: manifests, engine files and lists of known failures.

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;

use super::text::decode;

/// Reads a TOML file whose `format`, if it has one, must be 1. That is checked first, so that a
/// file from the future is not blamed for its keys.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: Option<i64>,
    }
    let text = decode(bytes)?;
    let format = toml::from_str::<Versioned>(&text)?.format.unwrap_or(1);
    ensure!(
        format == 1,
        "it has format {format}, and this cxtm reads format 1"
    );
    Ok(toml::from_str(&text)?)
}

/// The line of a file on which a value starts, for a message.
pub fn line_of<T>(value: &toml::Spanned<T>, bytes: &[u8]) -> String {
    let text = decode(bytes).unwrap_or_default();
    let before = text.get(..value.span().start).unwrap_or_default();
    format!("line {}", 1 + before.matches('\n').count())
}

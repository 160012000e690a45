//! The rules for names, tags and bases, whether keys or a program make a case.

use anyhow::{Context, Result, ensure};
use indexmap::IndexSet;
use percent_encoding::utf8_percent_encode;

use crate::CaseInput;
use base::Digest;
use base::text::{NOT_IN_IRI, one_line};

pub(super) fn check_suite_id(id: &str) -> Result<()> {
    ensure!(
        !id.contains('/'),
        "`suite` is `{id}`, but cannot hold a `/`"
    );
    // The id is an argument of commands, and `export` makes a folder of it.
    ensure!(
        !id.is_empty() && !id.starts_with(['.', '-']) && one_line(id) == id,
        "`suite` is `{id}`, but cannot be empty, start with `.` or `-`, or hold a control character"
    );
    Ok(())
}

pub(super) fn check_input_name(name: &str) -> Result<()> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    ensure!(
        !name.is_empty() && name.chars().all(is_plain),
        "the name `{name}` of an input may hold only letters, digits, `-` and `_`"
    );
    Ok(())
}

/// The default name of one of several cases in a file. A position would change when a case is added
/// before this one.
pub(super) fn name_by_inputs(short_path: &str, inputs: &[CaseInput]) -> String {
    let digests = inputs.iter().filter_map(|it| it.source()?.digest());
    let digest = Digest::of_pieces(digests.map(|it| it.to_string()));
    format!("{short_path}/{}", &digest.hex()[..12])
}

pub(super) fn iri(text: &str) -> Result<String> {
    let iri = utf8_percent_encode(text, NOT_IN_IRI).to_string();
    oxiri::Iri::parse(iri.as_str())
        .with_context(|| format!("the base `{text}` is not an absolute IRI"))?;
    Ok(iri)
}

/// A text gives a tag for each folder of a path, or for each string of a JSON array.
pub(super) fn tags(texts: &[String]) -> Vec<String> {
    let mut tags = IndexSet::new();
    for text in texts {
        let text = text.to_lowercase();
        let array = (text.trim_start().starts_with('[')).then(|| serde_json::from_str(&text).ok());
        let parts: Vec<String> = array
            .flatten()
            .unwrap_or_else(|| text.split(['/', ',', '\n']).map(str::to_owned).collect());
        let words = parts
            .iter()
            .map(|part| Vec::from_iter(part.split_whitespace()).join("-"));
        tags.extend(words.filter(|tag| !matches!(tag.as_str(), "" | ".")));
    }
    Vec::from_iter(tags)
}

//! Limits that several readers share, or that are checked before a crate that has none reads a text.

use std::sync::LazyLock;

use base::fault::{self, Fault, Position, Source};
use canon::value::Value;
use regex::Regex;

/// How deep triple terms may lie in one another. They are built and dropped by recursion.
const DEEPEST: usize = 32;

pub(super) fn check_triple_depth(depth: usize, at: Position) -> fault::Result<()> {
    match depth <= DEEPEST {
        true => Ok(()),
        false => Err(at.limit(format!(
            "triple terms are nested deeper than the limit of {DEEPEST} levels"
        ))),
    }
}

/// The offset and the fault of the first triple term that is too deep, in N-Quads that are still to be read.
pub(super) fn too_deep_triple_term(source: Source<'_>) -> Option<(usize, Fault)> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"<<\(|\)>>|<[^<>\n]*>|"(?:[^"\\\n]|\\.)*"|#[^\r\n]*"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    // Most texts have too few brackets to need a closer look.
    memchr::memmem::find_iter(source.text.as_bytes(), "<<(").nth(DEEPEST)?;
    let mut depth = 0_usize;
    for token in TOKEN.find_iter(source.text) {
        match token.as_str() {
            "<<(" => depth += 1,
            ")>>" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if let Err(fault) = check_triple_depth(depth, source.at(token.start())) {
            return Some((token.start(), fault));
        }
    }
    None
}

/// Reads JSON. This bounds the nesting, and refuses a document that is cut off or repeats a member.
pub(super) fn json_value(source: Source<'_>) -> fault::Result<Value> {
    model::value::read_json_tree(source.text.as_bytes(), "").map_err(|error| {
        let (line, column) = error.diagnostic().position().unwrap_or((1, 1));
        let before = source.text.split_inclusive('\n').take(line - 1);
        let at = source.at(before.map(str::len).sum::<usize>() + column - 1);
        match error.reason() {
            Some(_) => at.syntax(error.diagnostic().message()),
            None => at.limit(error.diagnostic().message()),
        }
    })
}

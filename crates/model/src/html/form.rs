//! The canonical form of HTML, version 1: a line of JSON for each token.

use super::tokens::Token;

pub(super) const OPENING: &str = "{\"html-tokens\":";

pub(super) fn write(tokens: &[Token]) -> Vec<u8> {
    let mut form = format!("{OPENING}1}}\n").into_bytes();
    for token in tokens {
        serde_json::to_writer(&mut form, token).expect("a token is made of strings");
        form.push(b'\n');
    }
    form
}

/// The tokens whose canonical form is exactly `bytes`, if there are such.
pub(super) fn read(bytes: &[u8]) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    for line in str::from_utf8(bytes).ok()?.lines().skip(1) {
        tokens.push(serde_json::from_str(line).ok()?);
    }
    // Writing them again checks the first line and the spelling of the others.
    (write(&tokens) == bytes).then_some(tokens)
}

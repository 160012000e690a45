//! The reader of CTM 1.0, ISO/IEC 13250-6.

mod evaluate;
mod lexer;
mod literal;
mod parser;
mod templates;
mod tree;

use self::lexer::{TokenKind, next_token};
use super::load::Grammar;
use base::decode::Rules;
use base::fault::{Position, Source};

pub(super) const GRAMMAR: Grammar = Grammar {
    encoding: Rules {
        declared: declared_encoding,
        ..Rules::UTF_8_ONLY
    },
    read: evaluate::read,
};

fn declared_encoding(head: &str) -> Option<String> {
    let mut rest = Source {
        text: head,
        start: Position::default(),
    };
    next_token(&mut rest)
        .ok()
        .filter(|first| first.text == "%encoding")?;
    let name = next_token(&mut rest).ok()?;
    (name.kind == TokenKind::String).then(|| name.unquoted().to_owned())
}

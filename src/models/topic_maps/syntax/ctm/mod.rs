//! The reader of CTM 1.0, ISO/IEC 13250-6.

mod evaluate;
mod lexer;
mod literal;
mod parser;
mod tree;

use self::lexer::{TokenKind, next_token};
use super::load::Grammar;
use crate::base::decode::Rules;
use crate::base::fault::{Position, Source};

pub(super) const GRAMMAR: Grammar = Grammar {
    encoding: Rules {
        declared: declared_encoding,
        ..Rules::UTF_8_ONLY
    },
    read: evaluate::read,
};

fn declared_encoding(head: &str) -> Option<String> {
    let (text, start) = (head.strip_prefix("%encoding")?, Position::default());
    let name = next_token(&mut Source { text, start }).ok()?;
    (name.kind == TokenKind::String).then(|| name.unquoted().to_owned())
}

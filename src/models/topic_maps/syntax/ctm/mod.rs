//! The reader of CTM 1.0, ISO/IEC 13250-6.

mod evaluate;
mod lexer;
mod literal;
mod parser;
mod tree;

use self::lexer::{Kind, Lexer};
use super::load::Grammar;
use crate::base::decode::Rules;
use crate::base::fault::Position;

pub(super) const GRAMMAR: Grammar = Grammar {
    encoding: Rules {
        declared: declared_encoding,
        ..Rules::UTF_8_ONLY
    },
    read: evaluate::read,
};

fn declared_encoding(head: &str) -> Option<String> {
    let rest = head.strip_prefix("%encoding")?;
    let name = Lexer::new(rest, Position::default()).next().ok()?;
    (name.kind == Kind::String).then(|| name.unquoted().to_owned())
}

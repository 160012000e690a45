//! `%` with the precedence that it has in jq.
//!
//! jaq reads `a / b % c` as `a / (b % c)`, and its terms do not tell whether those parentheses were
//! written. So the parser is given `* !rem *` for each `%`, which it groups from the left as jq does.

use std::mem::take;

use jaq_core::load::lex::{StrPart, Tok, Token};
use jaq_core::load::parse::{BinaryOp, Term};
use jaq_core::ops::Math;

const STAND_IN: &str = "!rem";

/// Puts the stand-in in the place of each `%`.
pub(super) fn disguise(tokens: &mut Vec<Token<&str>>) {
    for mut token in take(tokens) {
        if let Token("%", Tok::Sym) = token {
            let times = || Token("*", Tok::Sym);
            tokens.extend([times(), Token(STAND_IN, Tok::Word), times()]);
        } else {
            disguise_within(&mut token);
            tokens.push(token);
        }
    }
}

fn disguise_within(token: &mut Token<&str>) {
    match &mut token.1 {
        Tok::Block(inner) => disguise(inner),
        Tok::Str(parts) => {
            for part in parts {
                if let StrPart::Term(inner) = part {
                    disguise_within(inner);
                }
            }
        }
        _ => {}
    }
}

/// Turns the term back into `a % b`, if it is `a * !rem * b`.
pub(super) fn restore(term: &mut Term<&str>) {
    if let Term::BinOp(left, operator, _) = term
        && let Term::BinOp(dividend, _, stand_in) = &mut **left
        && let Term::Call(STAND_IN, _) = **stand_in
    {
        **left = take(dividend);
        *operator = BinaryOp::Math(Math::Rem);
    }
}

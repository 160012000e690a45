//! Numeric literals by their values.

use canon::numbers::{decimal, integer};
use oxrdf::{Literal, NamedNodeRef, Term};

const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
const INTEGERS: [&str; 13] = [
    "integer",
    "long",
    "int",
    "short",
    "byte",
    "nonNegativeInteger",
    "positiveInteger",
    "nonPositiveInteger",
    "negativeInteger",
    "unsignedLong",
    "unsignedInt",
    "unsignedShort",
    "unsignedByte",
];

/// Gives a number the one spelling of its value. Its datatype stays, and so does an ill-typed literal.
pub(super) fn normalize(term: &mut Term) {
    match term {
        Term::Triple(triple) => normalize(&mut triple.object),
        Term::Literal(literal) => {
            if let Some(text) = spelling(literal) {
                *literal = Literal::new_typed_literal(text, literal.datatype());
            }
        }
        _ => {}
    }
}

/// Whether a datatype is `xsd:decimal` or derived from it.
pub(super) fn is_exact(datatype: NamedNodeRef<'_>) -> bool {
    let name = datatype.as_str().strip_prefix(XSD);
    name.is_some_and(|name| name == "decimal" || INTEGERS.contains(&name))
}

/// Whether two terms are numbers with the same value, whatever their datatypes.
pub(super) fn are_equal(a: &Term, b: &Term) -> bool {
    let value = |term: &Term| match term {
        Term::Literal(literal) => spelling(literal).map(|text| decimal(&text).unwrap_or(text)),
        _ => None,
    };
    value(a).is_some_and(|a| Some(a) == value(b))
}

fn spelling(literal: &Literal) -> Option<String> {
    let text = literal.value();
    // Rust also reads words such as `infinity`, which XML Schema does not.
    let is_float = || {
        matches!(text, "INF" | "+INF" | "-INF" | "NaN")
            || (text.bytes()).all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte))
    };
    let float = match literal.datatype().as_str().strip_prefix(XSD)? {
        "decimal" => return decimal(text),
        name if INTEGERS.contains(&name) => return integer(text),
        "float" if is_float() => text.parse::<f32>().ok()?.to_string(),
        "double" if is_float() => text.parse::<f64>().ok()?.to_string(),
        _ => return None,
    };
    Some(float.replace("inf", "INF"))
}

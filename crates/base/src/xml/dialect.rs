//! What a vocabulary adds to XML, and the lapses of real tools that its reader may forgive.

use crate::fault::{Position, Result};

/// A breach of XML, or of a content model, whose meaning is clear all the same.
#[derive(Clone, Copy)]
pub enum Lapse {
    LateDeclaration,
    SurrogatePair,
    ChildOrder,
}

/// Notes a lapse, or else gives the fault with this message.
pub type Forgive<'a> = &'a dyn Fn(Lapse, Position, &str) -> Result<()>;

/// An element, one of its attributes, and the value that a DTD gives it.
pub type Default = [&'static str; 3];

#[derive(Clone, Copy)]
pub struct Dialect<'a> {
    pub forgive: Forgive<'a>,
    /// Whether `forgive` will, so that children are to be put in order before they are read.
    pub is_lenient: bool,
    pub order: Option<&'a Order>,
    /// The defaults of a well-known external DTD, given its public and its system identifier.
    pub defaults: fn(&str, &str) -> &'static [Default],
    /// The text of an external entity, given its system identifier, if that may be read.
    pub external_entity: &'a dyn Fn(&str) -> Option<String>,
}

/// The order of children in a vocabulary, by local names.
pub struct Order {
    /// The element that holds the others. The order of its own children is left to the reader.
    pub root: &'static str,
    /// The elements whose children have an order.
    pub parents: &'static [&'static str],
    /// The children, in groups from first to last.
    pub children: &'static [&'static [&'static str]],
}

impl Dialect<'_> {
    pub const PLAIN: Self = Self {
        forgive: &|_, at, message| Err(at.syntax(message)),
        is_lenient: false,
        order: None,
        defaults: |_, _| &[],
        external_entity: &|_| None,
    };
}

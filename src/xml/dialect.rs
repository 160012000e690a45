//! What a vocabulary adds to XML, and the lapses of real tools that its reader may forgive.

use crate::base::fault::{Position, Result};

/// A breach of XML, or of a content model, whose meaning is clear all the same.
#[derive(Clone, Copy)]
pub(crate) enum Lapse {
    LateDeclaration,
    SurrogatePair,
    ChildOrder,
}

/// Notes a lapse, or else gives the fault with this message.
pub(crate) type Forgive<'a> = &'a dyn Fn(Lapse, Position, &str) -> Result<()>;

/// An element, one of its attributes, and the value that a DTD gives it.
pub(crate) type Default = [&'static str; 3];

#[derive(Clone, Copy)]
pub(crate) struct Dialect<'a> {
    pub(crate) forgive: Forgive<'a>,
    /// Whether `forgive` will, so that children are to be put in order before they are read.
    pub(crate) is_lenient: bool,
    pub(crate) order: Option<&'a Order>,
    /// The defaults of a well-known external DTD, given its public and its system identifier.
    pub(crate) defaults: fn(&str, &str) -> &'static [Default],
}

/// The order of children in a vocabulary, by local names.
pub(crate) struct Order {
    /// The element that holds the others. The order of its own children is left to the reader.
    pub(crate) root: &'static str,
    /// The elements whose children have an order.
    pub(crate) parents: &'static [&'static str],
    /// The children, in groups from first to last.
    pub(crate) children: &'static [&'static [&'static str]],
}

impl Dialect<'_> {
    pub(crate) const PLAIN: Self = Self {
        forgive: &|_, at, message| Err(at.syntax(message)),
        is_lenient: false,
        order: None,
        defaults: |_, _| &[],
    };
}

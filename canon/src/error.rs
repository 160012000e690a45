//! Why a map cannot be built.

/// A constraint of the data model is broken, or the builder was misused.
///
/// The message names the identifiers involved.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    origin: u64,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Two different items have the same item identifier.
    SharedItemIdentifier,
    /// One topic reifies two different items.
    SharedReifier,
    /// A variant's scope adds nothing to its name's.
    VariantScope,
    /// A topic has no identifier of any kind.
    TopicWithoutIdentity,
    /// An association has no roles.
    AssociationWithoutRoles,
    /// A value of datatype `xsd:anyURI` is not an absolute IRI.
    RelativeLocator,
    /// [`finish_without_merging`](crate::Builder::finish_without_merging) found topics to merge.
    NotMerged,
    /// An id from another builder was used.
    ForeignId,
    /// The map has too many items of one kind to number them in 32 bits.
    TooLarge,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, origin: u64, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            origin,
        }))
    }

    /// What the error is about.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What [`Builder::set_origin`](crate::Builder::set_origin) was last given before the
    /// offending call, or 0.
    pub fn origin(&self) -> u64 {
        self.0.origin
    }
}

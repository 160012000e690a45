//! Canonical forms.

mod locator;
pub mod value;

pub use locator::{Locator, LocatorError};

/// A merged, valid topic map.
#[derive(Debug)]
pub struct TopicMap;

impl TopicMap {
    /// Sorts and numbers the map.
    pub fn canonicalize(&self, _base: &Locator<'_>) -> Canonical<'_> {
        Canonical(self)
    }
}

/// A map in canonical order.
#[derive(Debug)]
pub struct Canonical<'m>(&'m TopicMap);

impl Canonical<'_> {
    /// Writes CXTM.
    pub fn write_to(&self, _out: impl std::io::Write) -> std::io::Result<()> {
        Err(std::io::Error::other("the writer is not built yet"))
    }

    /// The CXTM in memory.
    pub fn to_bytes(&self) -> Vec<u8> {
        unimplemented!("the writer is not built yet")
    }
}

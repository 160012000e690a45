#![doc = include_str!("../README.md")]

mod builder;
mod cxtm;
mod error;
mod locator;
mod map;
mod merge;
mod parallel;
#[cfg(feature = "rdf")]
pub mod rdf;
mod rows;
#[doc(hidden)]
pub mod scan;
mod tables;
#[doc(hidden)]
pub mod unmerged;
pub mod value;
mod vocabulary;

pub use builder::{AssociationId, Builder, Identity, ItemId, NameId, TopicId};
pub use cxtm::Canonical;
// CTM has literals for numbers and dates, so its reader and writer need the same rules.
#[doc(hidden)]
pub use cxtm::{dates, numbers};
pub use error::{Error, ErrorKind};
pub use locator::{Locator, LocatorError};
pub use map::{Association, Item, Name, Occurrence, Role, Topic, TopicMap, Variant};
pub use vocabulary::{psi, xsd};

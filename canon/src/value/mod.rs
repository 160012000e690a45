//! Values: the model for formats other than Topic Maps, and their canonical XML.
//!
//! Equal values give equal bytes, and different values different bytes.
//!
//! ```
//! #[derive(serde::Serialize)]
//! struct Opera {
//!     title: &'static str,
//!     acts: f64,
//! }
//!
//! let xml = canon::value::canonicalize(&Opera { title: "Tosca", acts: 3.0 })?;
//! assert_eq!(xml, r#"<value version="1">
//! <map>
//!   <number key="acts">3</number>
//!   <string key="title">Tosca</string>
//! </map>
//! </value>
//! "#);
//! # Ok::<(), canon::value::Error>(())
//! ```

mod collections;
mod number;
mod serializer;
#[cfg(test)]
mod tests;
mod xml;

#[cfg(feature = "rdf")]
pub(crate) use xml::escape;

use serde::Serialize;

pub use collections::{Bag, Map, Unordered};
pub use number::Number;
#[doc(hidden)]
pub use xml::Writer;

/// The most lists, bags and maps that may lie inside one another.
pub const MAX_DEPTH: usize = 512;

/// The largest power of ten, positive or negative, in a number's scientific notation.
pub const MAX_EXPONENT: i32 = 999_999_999;

/// The canonical form of anything that can be serialized: [`to_value`], then [`Value::to_xml`].
///
/// # Errors
///
/// As for [`to_value`].
pub fn canonicalize<T: Serialize + ?Sized>(data: &T) -> Result<String, Error> {
    to_value(data)?.to_xml()
}

/// The value of anything that can be serialized, shaped as its JSON would be.
///
/// So `None` and `()` are null, `Some` and newtypes are their content, a unit variant is its name,
/// any other variant is a map from its name to its content, and a key that is a number or a
/// boolean is its text. Beyond JSON:
///
/// - a `HashSet`, `BTreeSet`, `IndexSet`, `BinaryHeap` or [`Unordered`] is a [`Bag`];
/// - a map with keys of any other kind is a bag of `[key, value]` lists.
///
/// # Errors
///
/// If a key is repeated, a float is not finite, the nesting is deeper than [`MAX_DEPTH`], or the
/// type's own `Serialize` fails.
pub fn to_value<T: Serialize + ?Sized>(data: &T) -> Result<Value, Error> {
    data.serialize(serializer::ToValue::default())
}

/// A parsed result.
///
/// Values are ordered by kind, as listed here, and then by content. Bags are written in that order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// No value.
    Null,
    /// `false` or `true`.
    Boolean(bool),
    /// A decimal number of any length.
    Number(Number),
    /// Text, compared code point by code point and never normalised.
    String(String),
    /// Items whose order counts.
    List(Vec<Value>),
    /// Items whose order does not count, though repeats do.
    Bag(Bag),
    /// Values under distinct keys.
    Map(Map),
}

/// Why there is no value, or no canonical form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A map has this key twice.
    #[error("the key {0:?} is repeated")]
    RepeatedKey(String),
    /// This text is not a finite decimal number.
    #[error("`{0}` is not a finite decimal number")]
    NotANumber(String),
    /// A number is past [`MAX_EXPONENT`].
    #[error("the number's exponent is beyond the limit of ±{MAX_EXPONENT}")]
    ExponentLimit,
    /// The nesting is past [`MAX_DEPTH`].
    #[error("the nesting is deeper than the limit of {MAX_DEPTH} levels")]
    DepthLimit,
    /// A `Serialize` implementation failed with this message.
    #[error("{0}")]
    Serialize(String),
}

impl serde::ser::Error for Error {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::Serialize(message.to_string())
    }
}

impl Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Boolean(boolean) => serializer.serialize_bool(*boolean),
            Self::Number(number) => number.serialize(serializer),
            Self::String(text) => serializer.serialize_str(text),
            Self::List(items) => items.serialize(serializer),
            Self::Bag(bag) => Unordered(bag.items()).serialize(serializer),
            Self::Map(map) => serializer.collect_map(map.entries().iter().map(|(k, v)| (k, v))),
        }
    }
}

//! Bags and maps. Both are sorted when made, so that equal ones are alike item by item.

use serde::{Serialize, Serializer};

use super::{Error, Value, serializer};

/// An unordered collection in which repeats count. Make one with [`Iterator::collect`].
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bag(Vec<Value>);

impl Bag {
    /// The items, in ascending order.
    pub fn items(&self) -> &[Value] {
        &self.0
    }

    /// The items, in ascending order.
    pub fn into_items(self) -> Vec<Value> {
        self.0
    }
}

impl FromIterator<Value> for Bag {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        let mut items = Vec::from_iter(items);
        items.sort_unstable();
        Self(items)
    }
}

/// Values under distinct keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Map(Vec<(String, Value)>);

impl Map {
    /// A map of `entries`, given in any order.
    ///
    /// # Errors
    ///
    /// If a key is repeated, even with the same value.
    pub fn new(entries: impl IntoIterator<Item = (String, Value)>) -> Result<Self, Error> {
        let mut entries = Vec::from_iter(entries);
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(Error::RepeatedKey(pair[0].0.clone())),
            None => Ok(Self(entries)),
        }
    }

    /// The value under `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let at = self.0.binary_search_by(|entry| entry.0.as_str().cmp(key));
        Some(&self.0[at.ok()?].1)
    }

    /// The entries, in code-point order of their keys.
    pub fn entries(&self) -> &[(String, Value)] {
        &self.0
    }

    /// The entries, in code-point order of their keys.
    pub fn into_entries(self) -> Vec<(String, Value)> {
        self.0
    }
}

/// Makes a sequence a [`Bag`] in [`to_value`](super::to_value). Other serializers see the sequence.
///
/// ```
/// use canon::value::{Unordered, canonicalize};
///
/// assert_eq!(canonicalize(&Unordered([2, 1, 2]))?, canonicalize(&Unordered([1, 2, 2]))?);
/// assert_ne!(canonicalize(&Unordered([2, 1, 2]))?, canonicalize(&Unordered([1, 2]))?);
/// # Ok::<(), canon::value::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Unordered<T>(pub T);

impl<T: Serialize> Serialize for Unordered<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(serializer::BAG, &self.0)
    }
}

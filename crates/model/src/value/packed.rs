//! Values as the kit holds them while it compares: each collection is packed into one string.
//!
//! A tree of [`canon::value::Value`]s takes about ten times the size of its JSON, and this form
//! less than twice. Both have the same kinds, order and canonical form, which property tests check.

use std::borrow::Cow;
use std::cmp::Ordering;

use canon::value::{self as tree, Error};

use super::number::Number;

/// A value, which may lie inside a document or a collection. Values are ordered by kind, as listed
/// here, and then by content.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Value<'a> {
    Null,
    Boolean(bool),
    Number(Number<'a>),
    String(Cow<'a, str>),
    List(Items<'a>),
    /// The items are in ascending order. [`Value::bag`] and [`Value::set`] see to that.
    Bag(Items<'a>),
    Map(Map<'a>),
}

/// A sequence of values, packed: first each item, and then the offset at which each ends.
///
/// An item is a letter for its kind and then its content. So equal sequences are equal strings.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Items<'a>(Cow<'a, str>);

/// Keys and their values by turns, in ascending order of the keys.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Map<'a>(Items<'a>);

/// A collection that is being made.
#[derive(Default)]
pub(super) struct Packer {
    text: String,
    ends: Vec<usize>,
}

/// An offset is this many digits of seven bits each. As they are ASCII, a collection is a string,
/// and the strings in it can be taken out without checking their UTF-8 again.
const OFFSET_DIGITS: usize = 6;

impl Value<'_> {
    pub(super) fn bag(items: &Items<'_>) -> Value<'static> {
        Value::Bag(items.select(items.ascending()))
    }

    /// A bag without repeats.
    pub(super) fn set(items: &Items<'_>) -> Value<'static> {
        let mut order = items.ascending();
        order.dedup_by_key(|index| items.packed(*index));
        Value::Bag(items.select(order))
    }

    pub(super) fn is_collection(&self) -> bool {
        matches!(self, Self::List(_) | Self::Bag(_) | Self::Map(_))
    }

    /// The same value, without a copy.
    pub(super) fn view(&self) -> Value<'_> {
        let (letter, content) = self.parts();
        Value::from_parts(letter, content.into())
    }

    pub(super) fn into_owned(self) -> Value<'static> {
        let (letter, content) = self.parts();
        // A collection may be large, and seldom needs a copy.
        let content = match self {
            Self::List(items) | Self::Bag(items) | Self::Map(Map(items)) => items.0.into_owned(),
            _ => content.to_owned(),
        };
        Value::from_parts(letter, content.into())
    }

    pub(super) fn to_tree(&self) -> tree::Value {
        match self {
            Self::Null => tree::Value::Null,
            Self::Boolean(boolean) => tree::Value::Boolean(*boolean),
            Self::Number(number) => tree::Value::Number(number.exact()),
            Self::String(text) => tree::Value::String(text.to_string()),
            Self::List(items) => tree::Value::List(items.iter().map(|it| it.to_tree()).collect()),
            Self::Bag(items) => tree::Value::Bag(items.iter().map(|it| it.to_tree()).collect()),
            Self::Map(map) => {
                let entries = map
                    .entries()
                    .map(|(key, it)| (key.to_owned(), it.to_tree()));
                tree::Value::Map(tree::Map::new(entries).expect("the keys are distinct"))
            }
        }
    }

    /// The letter for its kind, and its content.
    fn parts(&self) -> (u8, &str) {
        match self {
            Self::Null => (b'0', ""),
            Self::Boolean(false) => (b'f', ""),
            Self::Boolean(true) => (b't', ""),
            Self::Number(number) => (b'n', number.as_str()),
            Self::String(text) => (b's', text),
            Self::List(items) => (b'l', &items.0),
            Self::Bag(items) => (b'b', &items.0),
            Self::Map(Map(items)) => (b'm', &items.0),
        }
    }

    #[inline]
    fn from_parts(letter: u8, content: Cow<'_, str>) -> Value<'_> {
        match letter {
            b'f' => Value::Boolean(false),
            b't' => Value::Boolean(true),
            b'n' => Value::Number(Number::canonical(content)),
            b's' => Value::String(content),
            b'l' => Value::List(Items(content)),
            b'b' => Value::Bag(Items(content)),
            b'm' => Value::Map(Map(Items(content))),
            _ => Value::Null,
        }
    }
}

impl Items<'_> {
    pub(super) fn len(&self) -> usize {
        (self.0.len() - self.start_of_offsets()) / OFFSET_DIGITS
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The item at `index`, which must exist.
    #[inline]
    pub(super) fn at(&self, index: usize) -> Value<'_> {
        unpack(self.packed(index))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Value<'_>> {
        self.packed_items().map(unpack)
    }

    /// A text for each item. Two items are equal exactly if their texts are.
    pub(super) fn packed_items(&self) -> impl Iterator<Item = &str> {
        let offsets = self.0.as_bytes()[self.start_of_offsets()..].as_chunks().0;
        let mut start = 0;
        offsets.iter().map(move |digits| {
            let end = offset(digits);
            &self.0[std::mem::replace(&mut start, end)..end]
        })
    }

    #[inline]
    pub(super) fn packed(&self, index: usize) -> &str {
        let offsets = self.0.as_bytes()[self.start_of_offsets()..].as_chunks().0;
        let start = index.checked_sub(1).map_or(0, |it| offset(&offsets[it]));
        &self.0[start..offset(&offsets[index])]
    }

    /// The offsets start where the last item ends.
    #[inline]
    fn start_of_offsets(&self) -> usize {
        self.0.as_bytes().last_chunk().map_or(0, offset)
    }

    /// The indices, in ascending order of their items.
    fn ascending(&self) -> Vec<usize> {
        // Most comparisons of numbers are settled by a float, without a visit to either item.
        let rough = |item| match item {
            Value::Null | Value::Boolean(_) => f64::NEG_INFINITY,
            Value::Number(number) => number.to_f64(),
            _ => f64::INFINITY,
        };
        let mut order = Vec::from_iter(self.iter().map(rough).zip(0..));
        order.sort_unstable_by(|a, b| {
            (a.0.total_cmp(&b.0)).then_with(|| self.at(a.1).cmp(&self.at(b.1)))
        });
        order.iter().map(|&(_, index)| index).collect()
    }

    /// The items at `indices`, in that order.
    fn select(&self, indices: impl IntoIterator<Item = usize>) -> Items<'static> {
        indices.into_iter().map(|index| self.at(index)).collect()
    }
}

impl Ord for Items<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let mut pairs = self.packed_items().zip(other.packed_items());
        match pairs.find(|(a, b)| a != b) {
            Some((a, b)) => unpack(a).cmp(&unpack(b)),
            None => self.len().cmp(&other.len()),
        }
    }
}

impl PartialOrd for Items<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<'a> FromIterator<Value<'a>> for Items<'static> {
    fn from_iter<I: IntoIterator<Item = Value<'a>>>(items: I) -> Self {
        let mut packer = Packer::default();
        items.into_iter().for_each(|item| packer.push(&item));
        packer.into_items()
    }
}

impl Map<'_> {
    /// A map of `entries`, given in any order. It fails if a key is repeated.
    pub(super) fn new<'v>(
        entries: impl IntoIterator<Item = (impl AsRef<str>, Value<'v>)>,
    ) -> Result<Map<'static>, Error> {
        let mut packer = Packer::default();
        for (key, value) in entries {
            packer.push_member(key.as_ref(), &value);
        }
        packer.into_map()
    }

    pub(super) fn len(&self) -> usize {
        self.0.len() / 2
    }

    pub(super) fn get(&self, key: &str) -> Option<Value<'_>> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            match self.key(middle).cmp(key) {
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
                Ordering::Equal => return Some(self.0.at(2 * middle + 1)),
            }
        }
        None
    }

    /// The entries, in code-point order of their keys.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, Value<'_>)> {
        let mut items = self.0.packed_items();
        std::iter::from_fn(move || Some((&items.next()?[1..], unpack(items.next()?))))
    }

    #[inline]
    fn key(&self, index: usize) -> &str {
        &self.0.packed(2 * index)[1..]
    }
}

impl Packer {
    pub(super) fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub(super) fn push(&mut self, item: &Value<'_>) {
        if self.is_empty() {
            // Most collections are small, and then need not grow again.
            self.text.reserve(256);
            self.ends.reserve(16);
        }
        let (letter, content) = item.parts();
        self.text.push(char::from(letter));
        self.text.push_str(content);
        self.ends.push(self.text.len());
    }

    pub(super) fn push_member(&mut self, key: &str, value: &Value<'_>) {
        self.push(&Value::String(key.into()));
        self.push(value);
    }

    pub(super) fn into_items(mut self) -> Items<'static> {
        for end in self.ends {
            for place in 0..OFFSET_DIGITS {
                let digit = (end as u64 >> (7 * place)) as u8 & 0x7F;
                self.text.push(char::from(digit));
            }
        }
        Items(self.text.into())
    }

    /// The map of the members that were pushed. It fails if a key is repeated.
    pub(super) fn into_map(self) -> Result<Map<'static>, Error> {
        let given = Map(self.into_items());
        if (given.entries()).is_sorted_by(|(a, _), (b, _)| a < b) {
            return Ok(given);
        }
        let mut keys = Vec::from_iter(given.entries().map(|(key, _)| key).zip(0..));
        keys.sort_unstable();
        if let Some([(key, _), _]) = keys.array_windows().find(|[a, b]| a.0 == b.0) {
            return Err(Error::RepeatedKey((*key).to_owned()));
        }
        let order = keys.iter().flat_map(|&(_, at)| [2 * at, 2 * at + 1]);
        Ok(Map(given.0.select(order)))
    }
}

#[inline]
fn unpack(item: &str) -> Value<'_> {
    Value::from_parts(item.as_bytes()[0], item[1..].into())
}

#[inline]
fn offset(digits: &[u8; OFFSET_DIGITS]) -> usize {
    let highest_first = digits.iter().rev();
    highest_first.fold(0, |offset, &digit| offset << 7 | usize::from(digit))
}

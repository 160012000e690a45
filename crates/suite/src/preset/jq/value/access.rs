//! Indexing, slicing and updating, as jaq asks them of a value.

use std::mem::take;

use jaq_core::box_iter::{BoxIter, box_once};
use jaq_core::path::Opt;
use jaq_core::val::Range;
use jaq_core::{ValT, ValX};
use jaq_json::{Num, Val};
use jaq_std::ValT as _;

use super::{Content, Error, Handle, Members, Outcome, Shared, Value, text};
use crate::preset::jq::{lookups, meter};

const ITERABLE: &str = "array or object";

impl ValT for Value {
    fn from_num(literal: &str) -> Outcome {
        Self::number(literal, literal).ok_or_else(|| Self::text(literal).is_not("number"))
    }

    fn from_map<I: IntoIterator<Item = (Self, Self)>>(entries: I) -> Outcome {
        let mut members = Members::default();
        for (key, value) in entries {
            let Self::Text(key) = key else {
                return Err(key.is_not("an object's key"));
            };
            members.insert(key, value);
        }
        Ok(Self::Object(Shared::new(members)))
    }

    fn key_values(self) -> BoxIter<'static, Outcome<(Self, Self)>> {
        self.refuse_if_ambiguous();
        let count = match &self {
            Self::Array(items) => items.len(),
            Self::Object(members) => members.len(),
            _ => return box_once(Err(self.is_not(ITERABLE))),
        };
        Box::new((0..count).map(move |position| {
            meter::spend(1);
            Ok(match &self {
                Self::Object(members) => {
                    let (key, value) = members.get_index(position).expect("it is in range");
                    (Self::Text(key.clone()), value.clone())
                }
                array => (position.into(), array.items()[position].clone()),
            })
        }))
    }

    fn values(self) -> Box<dyn Iterator<Item = Outcome>> {
        match self {
            // Each item is freed once it has been used, so a file and its cases are not both held whole.
            Self::Array(items) if items.is_only_copy() => {
                let items = items.into_content().into_iter();
                Box::new(items.inspect(|_| meter::spend(1)).map(Ok))
            }
            _ => Box::new(self.key_values().map(|entry| Ok(entry?.1))),
        }
    }

    fn index(self, index: &Self) -> Outcome {
        self.refuse_if_ambiguous();
        let found = match (&self, index) {
            (Self::Null, _) => None,
            (Self::Object(members), Self::Text(key)) => {
                let member = members.get(key);
                lookups::note(members, key, member.is_some());
                member
            }
            (Self::Array(items), Self::Number(..)) => {
                position(index, items.len())?.and_then(|position| items.get(position))
            }
            (Self::Array(_) | Self::Text(_), Self::Object(slice)) => {
                return self.range(bounds(slice));
            }
            _ => return Err(Error::index(self, index.clone())),
        };
        Ok(found.cloned().unwrap_or_default())
    }

    fn range(self, range: Range<&Self>) -> Outcome {
        match &self {
            Self::Null => Ok(Self::Null),
            Self::Array(items) => {
                let part = &items[within(positions(range, || items.len())?, items.len())];
                Ok(Self::Array(Shared::new(part.to_vec())))
            }
            Self::Text(whole) => {
                let part = positions(range, || text::length(whole))?;
                let rest = &whole[text::offset(whole, part.start)..];
                let length = match part.end {
                    usize::MAX => rest.len(),
                    _ => text::offset(rest, part.len()),
                };
                Ok(Self::text(&rest[..length]))
            }
            _ => Err(self.is_not("array or string")),
        }
    }

    fn map_values<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        opt: Opt,
        update: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        self.refuse_if_ambiguous();
        match self {
            Self::Array(items) => items.into_content().into_iter().flat_map(update).collect(),
            Self::Object(members) => {
                let mut updated = Members::default();
                for (key, value) in members.into_content() {
                    if let Some(value) = update(value).next() {
                        updated.insert(key, value?);
                    }
                }
                Ok(Self::Object(Shared::new(updated)))
            }
            other => opt.fail(other, |it| it.is_not(ITERABLE).into()),
        }
    }

    fn map_index<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        index: &Self,
        opt: Opt,
        update: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        self.refuse_if_ambiguous();
        let depth = self.depth().max(1);
        // Gives the new value of a slot, and the depth of its holder if that is plain without a search.
        let renew = |old: Self| -> ValX<'a, (Option<Self>, Option<u32>), Self> {
            let old_depth = old.depth();
            let new = update(old).next().transpose()?;
            let new_depth = new.as_ref().map(Self::depth).filter(|it| *it >= old_depth);
            Ok((new, new_depth.map(|it| depth.max(it + 1))))
        };
        match (self, index) {
            (Self::Null, Self::Text(_)) => match renew(Self::Null)?.0 {
                Some(new) => Ok(Self::from_map([(index.clone(), new)])?),
                None => Ok(Self::Null),
            },
            (Self::Null, Self::Number(..)) => Self::from_iter([]).map_index(index, opt, update),
            (Self::Object(members), Self::Text(key)) => {
                let mut members = members.into_content();
                let (new, depth) = renew(members.get_mut(key).map(take).unwrap_or_default())?;
                match new {
                    Some(new) => members.insert(key.clone(), new),
                    None => members.shift_remove(key),
                };
                Ok(Self::Object(changed(members, depth)))
            }
            (Self::Array(items), Self::Number(..)) => {
                let mut items = items.into_content();
                let position = position(index, items.len())?;
                let position = position.ok_or_else(|| index.is_not("an index of this array"))?;
                let (new, depth) = renew(items.get_mut(position).map(take).unwrap_or_default())?;
                set_item(&mut items, position, new);
                Ok(Self::Array(changed(items, depth)))
            }
            (array @ Self::Array(_), Self::Object(slice)) => {
                array.map_range(bounds(slice), opt, update)
            }
            (other, _) => opt.fail(other, |it| Error::index(it, index.clone()).into()),
        }
    }

    fn map_range<'a, I: Iterator<Item = ValX<'a, Self>>>(
        self,
        range: Range<&Self>,
        opt: Opt,
        update: impl Fn(Self) -> I,
    ) -> ValX<'a, Self> {
        let Self::Array(items) = self else {
            return opt.fail(self, |it| it.is_not("array").into());
        };
        let part = within(positions(range, || items.len())?, items.len());
        let old = Self::Array(Shared::new(items[part.clone()].to_vec()));
        let new = match update(old).next().transpose()? {
            Some(Self::Array(new)) => new.into_content(),
            Some(other) => return Err(other.is_not("array").into()),
            None => Vec::new(),
        };
        let mut items = items.into_content();
        items.splice(part, new);
        Ok(Self::Array(Shared::new(items)))
    }

    fn as_bool(&self) -> bool {
        !matches!(self, Self::Null | Self::Bool(false))
    }

    fn into_string(self) -> Self {
        match self {
            Self::Text(text) | Self::Number(_, Some(text)) | Self::Handle(Handle::Bytes, text) => {
                Self::Text(text)
            }
            _ => Self::text(self.to_json()),
        }
    }
}

impl jaq_std::ValT for Value {
    fn into_seq<S: FromIterator<Self>>(self) -> Result<S, Self> {
        match self {
            Self::Array(items) => Ok(items.into_content().into_iter().collect()),
            _ => Err(self),
        }
    }

    fn is_int(&self) -> bool {
        matches!(self, Self::Number(Num::Int(_) | Num::BigInt(_), _))
    }

    fn as_isize(&self) -> Option<isize> {
        match self {
            Self::Number(number, _) => number.as_isize(),
            _ => None,
        }
    }

    fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Number(number, _) => Val::Num(number.clone()).as_f64(),
            _ => None,
        }
    }

    fn is_utf8_str(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    fn as_bytes(&self) -> Option<&[u8]> {
        let Self::Text(text) = self else { return None };
        // Whoever asks for the bytes may well look at them all.
        meter::spend_on_bytes(text.len());
        Some(text)
    }

    fn as_sub_str(&self, part: &[u8]) -> Self {
        Self::text(part)
    }

    fn from_utf8_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self::text(bytes.as_ref())
    }
}

impl Value {
    /// The items of an array. Anything else has none.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Array(items) => items,
            _ => &[],
        }
    }
}

fn changed<T: Content>(content: T, depth: Option<u32>) -> Shared<T> {
    match depth {
        Some(depth) => Shared::of_depth(content, depth),
        None => Shared::new(content),
    }
}

/// Sets or removes an item. An array that is too short is filled up with nulls.
fn set_item(items: &mut Vec<Value>, position: usize, new: Option<Value>) {
    match new {
        Some(new) if position < items.len() => items[position] = new,
        Some(new) => {
            let added = (position - items.len()).saturating_mul(size_of::<Value>());
            meter::foresee(added);
            meter::spend_on_bytes(added);
            items.resize(position, Value::Null);
            items.push(new);
        }
        None if position < items.len() => drop(items.remove(position)),
        None => {}
    }
}

fn integer(index: &Value, round: fn(f64) -> f64) -> Outcome<isize> {
    let number = index.as_f64().ok_or_else(|| index.is_not("an index"))?;
    Ok(round(number) as isize)
}

/// A negative index counts from the end. `None` lies before the start.
fn position(index: &Value, length: usize) -> Outcome<Option<usize>> {
    let index = integer(index, f64::floor)?;
    Ok(usize::try_from(index)
        .ok()
        .or_else(|| length.checked_add_signed(index)))
}

fn bounds(slice: &Members) -> Range<&Value> {
    slice.get(&super::Text::from("start"))..slice.get(&super::Text::from("end"))
}

/// The positions that a slice means, which may lie past the end. Finding the length of a string
/// takes time, so it is asked for only by a bound that counts from the end.
fn positions(range: Range<&Value>, length: impl Fn() -> usize) -> Outcome<std::ops::Range<usize>> {
    let bound = |bound: Option<&Value>, default: usize, round| match bound {
        None | Some(Value::Null) => Outcome::Ok(default),
        Some(bound) => Ok(match integer(bound, round)? {
            index @ 0.. => index as usize,
            index => length().saturating_add_signed(index),
        }),
    };
    let start = bound(range.start, 0, f64::floor)?;
    Ok(start..bound(range.end, usize::MAX, f64::ceil)?.max(start))
}

fn within(range: std::ops::Range<usize>, length: usize) -> std::ops::Range<usize> {
    range.start.min(length)..range.end.min(length)
}

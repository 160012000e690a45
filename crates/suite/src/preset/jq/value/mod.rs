//! The values that a program works on.
//!
//! jaq's own values cannot be bounded in size or depth, hold no lone surrogate, and forget how a
//! number was written. Only its numbers are used here.

mod access;
mod arithmetic;
mod print;
pub(super) mod text;

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use indexmap::IndexMap;
use jaq_json::Num;

use super::lookups;
use super::meter::{self, Lease};

pub(super) type Error = jaq_core::Error<Value>;
pub(super) type Outcome<T = Value> = Result<T, Error>;
pub(super) type Members = IndexMap<Text, Value, foldhash::fast::RandomState>;
/// UTF-8, which may also hold lone surrogates, and bytes that are no characters.
pub(super) type Text = Shared<Vec<u8>>;

#[derive(Clone, Default)]
pub(super) enum Value {
    #[default]
    Null,
    Bool(bool),
    /// With its spelling in the file, where that may not be the usual one.
    Number(Num, Option<Text>),
    Text(Text),
    Array(Shared<Vec<Value>>),
    Object(Shared<Members>),
    /// What a case can hand on, but a program cannot look into.
    Handle(Handle, Text),
    Ambiguous(Rc<Ambiguous>),
}

/// A JSON object that has a key twice. Some suites give one to the engine on purpose, so `tojson`
/// writes it as the file has it. A program cannot look into it, since a member would be lost.
pub(super) struct Ambiguous {
    pub json: Text,
    /// The error for a program that tries.
    pub why: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Handle {
    /// The path of a file.
    File,
    /// The path of a folder.
    Folder,
    /// Bytes that need not be text.
    Bytes,
}

/// The content of a value, which counts against the limits for as long as it exists.
pub(super) struct Shared<T>(Rc<Counted<T>>);

struct Counted<T> {
    content: T,
    depth: u32,
    _memory: Lease,
}

pub(super) trait Content: Clone {
    /// About how many bytes it takes, without the values in it.
    fn size(&self) -> usize;

    fn depth(&self) -> u32;
}

impl Content for Vec<u8> {
    fn size(&self) -> usize {
        self.len()
    }

    fn depth(&self) -> u32 {
        0
    }
}

impl Content for Vec<Value> {
    fn size(&self) -> usize {
        self.len() * size_of::<Value>()
    }

    fn depth(&self) -> u32 {
        1 + self.iter().map(Value::depth).max().unwrap_or(0)
    }
}

impl Content for Members {
    fn size(&self) -> usize {
        self.capacity() * 2 * size_of::<Value>()
    }

    fn depth(&self) -> u32 {
        1 + self.values().map(Value::depth).max().unwrap_or(0)
    }
}

impl<T: Content> Shared<T> {
    pub(super) fn new(content: T) -> Self {
        meter::spend_on_bytes(content.size());
        let depth = content.depth();
        Self::of_depth(content, depth)
    }

    /// For content that was changed in place, which must not cost a look at all of it.
    fn of_depth(content: T, depth: u32) -> Self {
        meter::check_depth(depth);
        let memory = Lease::of(size_of::<Counted<T>>() + content.size());
        Self(Rc::new(Counted {
            content,
            depth,
            _memory: memory,
        }))
    }

    fn is_only_copy(&self) -> bool {
        Rc::strong_count(&self.0) == 1
    }

    /// The content, which is copied only if another value has it too.
    pub(super) fn into_content(self) -> T {
        match Rc::try_unwrap(self.0) {
            Ok(counted) => counted.content,
            Err(shared) => {
                meter::spend_on_bytes(shared.content.size());
                shared.content.clone()
            }
        }
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.content
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        meter::spend_on_bytes(self.len());
        self[..].hash(state);
    }
}

impl Borrow<[u8]> for Text {
    fn borrow(&self) -> &[u8] {
        self
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self[..] == other[..]
    }
}

impl Eq for Text {}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::new(text.into())
    }
}

impl Value {
    pub(super) fn text(bytes: impl Into<Vec<u8>>) -> Self {
        Self::Text(Text::new(bytes.into()))
    }

    pub(super) fn object<'a>(members: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let members = members.into_iter().map(|(key, value)| (key.into(), value));
        Self::Object(Shared::new(members.collect()))
    }

    /// A number that a file spells as `written`, and that `decimal` spells as Rust reads it.
    pub(super) fn number(decimal: &str, written: &str) -> Option<Self> {
        // Reading a longer integer exactly would take quadratic time.
        const MOST_DIGITS: usize = 4000;
        let integer = (decimal.len() <= MOST_DIGITS).then(|| Num::from_str_radix(decimal, 10));
        let number = match integer.flatten() {
            Some(integer) => integer,
            None => Num::Float(decimal.parse().ok()?),
        };
        Some(Self::Number(number, Some(written.into())))
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The characters of a string that Unicode can hold.
    pub(super) fn as_str(&self) -> Outcome<&str> {
        match self {
            Self::Text(text) => str::from_utf8(text).map_err(|_| self.is_not("Unicode text")),
            _ => Err(self.is_not("string")),
        }
    }

    /// The error for a value of the wrong type.
    pub(super) fn is_not(&self, wanted: &'static str) -> Error {
        Error::typ(self.clone(), wanted)
    }

    /// The name that jq's `type` gives.
    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "boolean",
            Self::Number(..) => "number",
            Self::Text(_) => "string",
            Self::Array(_) => "array",
            Self::Object(_) | Self::Ambiguous(_) | Self::Handle(..) => "object",
        }
    }

    /// Call this where a program looks for the members of a value.
    pub(super) fn refuse_if_ambiguous(&self) {
        if let Self::Ambiguous(object) = self {
            lookups::refuse(&object.why);
        }
    }

    pub(super) fn depth(&self) -> u32 {
        match self {
            Self::Array(items) => items.0.depth,
            Self::Object(members) => members.0.depth,
            _ => 0,
        }
    }

    /// jq's order of the types.
    fn rank(&self) -> u8 {
        match self {
            Self::Null => 0,
            Self::Bool(_) => 1,
            Self::Number(..) => 2,
            Self::Text(_) => 3,
            Self::Array(_) => 4,
            Self::Object(_) => 5,
            Self::Ambiguous(_) => 6,
            Self::Handle(..) => 7,
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        meter::spend(1);
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Number(a, _), Self::Number(b, _)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => compare_texts(a, b),
            (Self::Array(a), Self::Array(b)) => a[..].cmp(&b[..]),
            (Self::Object(a), Self::Object(b)) => compare_objects(a, b),
            (Self::Handle(a, x), Self::Handle(b, y)) => a.cmp(b).then(compare_texts(x, y)),
            (Self::Ambiguous(a), Self::Ambiguous(b)) => compare_texts(&a.json, &b.json),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

fn compare_texts(a: &Text, b: &Text) -> Ordering {
    meter::spend_on_bytes(a.len().min(b.len()));
    a[..].cmp(&b[..])
}

/// By their sorted keys, and then by the values of those.
fn compare_objects(a: &Members, b: &Members) -> Ordering {
    // jq's `isobject` compares with the empty object, so that must be quick.
    if a.is_empty() || b.is_empty() {
        return a.len().cmp(&b.len());
    }
    let sorted_keys = |members: &Members| {
        let mut keys = Vec::from_iter(members.keys().cloned());
        keys.sort_by(compare_texts);
        keys
    };
    let (keys, others) = (sorted_keys(a), sorted_keys(b));
    let by_keys = (keys.iter().map(|it| &it[..])).cmp(others.iter().map(|it| &it[..]));
    by_keys.then_with(|| (keys.iter().map(|key| &a[key])).cmp(keys.iter().map(|key| &b[key])))
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<Num> for Value {
    fn from(number: Num) -> Self {
        if let Num::BigInt(integer) = &number {
            meter::spend_on_integer(integer.bits());
        }
        Self::Number(number, None)
    }
}

impl From<isize> for Value {
    fn from(integer: isize) -> Self {
        Num::Int(integer).into()
    }
}

impl From<usize> for Value {
    fn from(integer: usize) -> Self {
        Num::from_integral(integer).into()
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Num::Float(number).into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

/// A slice as a step of a path.
impl From<jaq_core::val::Range<Self>> for Value {
    fn from(range: jaq_core::val::Range<Self>) -> Self {
        let bounds = [("start", range.start), ("end", range.end)];
        Self::object(bounds.map(|(key, bound)| (key, bound.unwrap_or_default())))
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(values: I) -> Self {
        let (mut items, mut memory) = (Vec::new(), Lease::default());
        for value in values {
            meter::spend(1);
            memory.grow(size_of::<Self>());
            items.push(value);
        }
        drop(memory);
        Self::Array(Shared::new(items))
    }
}

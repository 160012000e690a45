//! From serde's data model to values.

use serde::ser::{self, Error as _, Serialize};

use super::{Bag, Error, MAX_DEPTH, Map, Value};

/// The names of newtypes by which our own types get through serde.
pub(super) const BAG: &str = "$canon::Bag";
pub(super) const NUMBER: &str = "$canon::Number";
/// What a `serde_json` number calls itself under that crate's `arbitrary_precision` feature.
const JSON_NUMBER: &str = "$serde_json::private::Number";

#[derive(Clone, Copy, Default)]
pub(super) struct ToValue {
    depth: usize,
    /// The options and newtypes around this value. They add no depth, but use stack.
    wrappers: usize,
}

/// A list or map being filled.
pub(super) struct Collection {
    inner: ToValue,
    /// The enum variant that it is the content of.
    variant: Option<&'static str>,
    /// Whether it is the struct in which `serde_json` wraps a number's text.
    is_json_number: bool,
    keys: Vec<Value>,
    values: Vec<Value>,
}

impl ToValue {
    fn open(self, variant: Option<&'static str>) -> Result<Collection, Error> {
        let depth = self.depth + 1 + usize::from(variant.is_some());
        if depth > MAX_DEPTH {
            return Err(Error::DepthLimit);
        }
        Ok(Collection {
            inner: Self { depth, ..self },
            variant,
            is_json_number: false,
            keys: Vec::new(),
            values: Vec::new(),
        })
    }

    fn unwrap<T: Serialize + ?Sized>(mut self, content: &T) -> Result<Value, Error> {
        self.wrappers += 1;
        if self.wrappers > 4 * MAX_DEPTH {
            return Err(Error::DepthLimit);
        }
        content.serialize(self)
    }
}

macro_rules! numbers {
    ($format:literal: $($method:ident $type:ty),*) => {$(
        fn $method(self, number: $type) -> Result<Value, Error> {
            format!($format, number).parse().map(Value::Number)
        }
    )*};
}

impl ser::Serializer for ToValue {
    type Ok = Value;
    type Error = Error;
    type SerializeSeq = Collection;
    type SerializeTuple = Collection;
    type SerializeTupleStruct = Collection;
    type SerializeTupleVariant = Collection;
    type SerializeMap = Collection;
    type SerializeStruct = Collection;
    type SerializeStructVariant = Collection;

    numbers!("{}": serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    numbers!("{}": serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);
    numbers!("{}": serialize_i128 i128, serialize_u128 u128);
    // The shortest decimal that reads back as the same float, which is what JSON writers print.
    numbers!("{:e}": serialize_f32 f32, serialize_f64 f64);

    fn serialize_bool(self, boolean: bool) -> Result<Value, Error> {
        Ok(Value::Boolean(boolean))
    }

    fn serialize_char(self, c: char) -> Result<Value, Error> {
        Ok(Value::String(c.into()))
    }

    fn serialize_str(self, text: &str) -> Result<Value, Error> {
        Ok(Value::String(text.into()))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Value, Error> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, content: &T) -> Result<Value, Error> {
        self.unwrap(content)
    }

    fn serialize_unit(self) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_unit_struct(self, _: &str) -> Result<Value, Error> {
        Ok(Value::Null)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Result<Value, Error> {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &str,
        content: &T,
    ) -> Result<Value, Error> {
        match (name, self.unwrap(content)?) {
            (NUMBER, Value::String(text)) => text.parse().map(Value::Number),
            (BAG, Value::List(items)) => Ok(Value::Bag(Bag::from_iter(items))),
            (BAG, bag @ Value::Bag(_)) => Ok(bag),
            (BAG, _) => Err(Error::custom("`Unordered` must hold a sequence")),
            (_, value) => Ok(value),
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        content: &T,
    ) -> Result<Value, Error> {
        tagged(Some(variant), content.serialize(self.open(None)?.inner)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Collection, Error> {
        self.open(None)
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<Value, Error> {
        let mut list = self.open(None)?;
        for item in items {
            list.push(&item)?;
        }
        Ok(if is_set::<I>() {
            Value::Bag(Bag::from_iter(list.values))
        } else {
            Value::List(list.values)
        })
    }

    fn serialize_tuple(self, _: usize) -> Result<Collection, Error> {
        self.open(None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Collection, Error> {
        self.open(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Collection, Error> {
        self.open(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Collection, Error> {
        self.open(None)
    }

    fn serialize_struct(self, name: &str, _: usize) -> Result<Collection, Error> {
        Ok(Collection {
            is_json_number: name == JSON_NUMBER,
            ..self.open(None)?
        })
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Collection, Error> {
        self.open(Some(variant))
    }
}

impl Collection {
    fn push<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.values.push(value.serialize(self.inner)?);
        Ok(())
    }

    fn into_map(self) -> Result<Value, Error> {
        if self.keys.len() != self.values.len() {
            return Err(Error::custom(
                "a map has a key without a value, or a value without a key",
            ));
        }
        let Some(keys) = self.keys.iter().map(key_text).collect::<Option<Vec<_>>>() else {
            return pairs(self.keys, self.values);
        };
        if self.is_json_number
            && let [Value::String(number)] = &*self.values
        {
            return number.parse().map(Value::Number);
        }
        tagged(
            self.variant,
            Value::Map(Map::new(keys.into_iter().zip(self.values))?),
        )
    }
}

macro_rules! lists {
    ($($trait:ident $method:ident),*) => {$(
        impl ser::$trait for Collection {
            type Ok = Value;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
                self.push(item)
            }

            fn end(self) -> Result<Value, Error> {
                tagged(self.variant, Value::List(self.values))
            }
        }
    )*};
}

lists!(SerializeSeq serialize_element, SerializeTuple serialize_element);
lists!(SerializeTupleStruct serialize_field, SerializeTupleVariant serialize_field);

macro_rules! structs {
    ($($trait:ident),*) => {$(
        impl ser::$trait for Collection {
            type Ok = Value;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<(), Error> {
                self.keys.push(Value::String(key.into()));
                self.push(value)
            }

            fn end(self) -> Result<Value, Error> {
                self.into_map()
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Collection {
    type Ok = Value;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.keys.push(key.serialize(self.inner)?);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.push(value)
    }

    fn end(self) -> Result<Value, Error> {
        self.into_map()
    }
}

/// Serde presents a set as a sequence, a hash set in an order that changes from run to run. Only
/// the name of the type that is iterated over tells it from a list.
fn is_set<I>() -> bool {
    let path = std::any::type_name::<I>().split('<').next();
    let name = path.and_then(|path| path.rsplit("::").next());
    matches!(
        name,
        Some("HashSet" | "BTreeSet" | "IndexSet" | "BinaryHeap")
    )
}

fn tagged(variant: Option<&str>, content: Value) -> Result<Value, Error> {
    match variant {
        Some(variant) => Map::new([(variant.to_owned(), content)]).map(Value::Map),
        None => Ok(content),
    }
}

fn key_text(key: &Value) -> Option<String> {
    match key {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Boolean(boolean) => Some(boolean.to_string()),
        _ => None,
    }
}

/// A map whose keys cannot be text.
fn pairs(keys: Vec<Value>, values: Vec<Value>) -> Result<Value, Error> {
    let mut seen = std::collections::BTreeSet::new();
    if let Some(repeated) = keys.iter().find(|key| !seen.insert(*key)) {
        return Err(Error::RepeatedKey(format!("{repeated:?}")));
    }
    let pairs = keys.into_iter().zip(values);
    Ok(Value::Bag(
        pairs
            .map(|(key, value)| Value::List(vec![key, value]))
            .collect(),
    ))
}

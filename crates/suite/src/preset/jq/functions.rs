//! The functions that a program can call: jq's own, less all that reach outside the suite, and
//! those that reach its files.

use jaq_core::box_iter::box_once;
use jaq_core::load::{self, parse::Def};
use jaq_core::native::{self, Fun, bome, unary, v};
use jaq_core::{Cv, RunPtr, ValT as _, ValXs};
use jaq_json::Num;
use jaq_std::ValT as _;
use memchr::memmem;

use super::program::Data;
use super::read::Documents;
use super::value::{Error, Handle, Outcome, Text, Value, text};
use super::{folds, lookups, meter, patterns, places, read};
use crate::preset::file::Reading;

/// What is left out of jaq's library. The first lines reach the process, the clock or the time zones, `jn` and `yn`
/// loop where no step is counted, and the rest is replaced here or in `library.jq`.
const LEFT_OUT: &str = "\
    env halt halt_error debug debug_empty stderr stderr_empty \
    now localtime strflocaltime strptime \
    jn yn \
    type isstring isobject explode implode tonumber toboolean totype \
    matches split_matches split_ capture_of_match scan_ test scan match capture split splits sub gsub";

pub(super) fn definitions() -> impl Iterator<Item = Def<&'static str>> {
    let jaqs = jaq_core::defs()
        .chain(jaq_std::defs())
        .chain(jaq_json::defs());
    let ours = load::parse(include_str!("library.jq"), |parser| parser.defs());
    jaqs.filter(|it| is_kept(it.name))
        .chain(ours.expect("the library is well-formed"))
}

pub(super) fn natives() -> impl Iterator<Item = Fun<Data>> {
    let jaqs = jaq_core::funs().chain(jaq_std::funs());
    let ours = ON_VALUES.iter().chain(ON_FILES).chain(patterns::NATIVES);
    jaqs.filter(|(name, ..)| is_kept(name))
        .chain(ours.map(|&(name, arity, run)| native::run::<Data>((name, v(arity), run))))
        .chain(places::natives())
        .chain(folds::natives())
}

fn is_kept(name: &str) -> bool {
    !LEFT_OUT.split(' ').any(|it| it == name)
}

/// A name, the number of arguments, and the code.
pub(super) type Row = (&'static str, usize, RunPtr<Data>);

const ON_VALUES: &[Row] = &[
    ("type", 0, |(_, input)| {
        bome(Ok(Value::text(input.type_name())))
    }),
    ("isstring", 0, |(_, input)| {
        bome(Ok((input.type_name() == "string").into()))
    }),
    ("isobject", 0, |(_, input)| {
        bome(Ok((input.type_name() == "object").into()))
    }),
    ("length", 0, |(_, input)| bome(length(input))),
    ("has", 1, |call| unary(call, has)),
    ("contains", 1, |call| {
        unary(call, |whole, part| Ok(contains(&whole, &part).into()))
    }),
    ("indices", 1, |call| {
        unary(call, |whole, part| indices(whole, part, usize::MAX))
    }),
    ("_first_indices", 1, |call| {
        unary(call, |whole, part| indices(whole, part, 1))
    }),
    ("explode", 0, |(_, input)| bome(explode(&input))),
    ("implode", 0, |(_, input)| bome(implode(&input))),
    ("tonumber", 0, |(_, input)| bome(to_number(input))),
    ("fromhex", 0, |(_, input)| bome(from_hex(&input))),
    ("tobytes", 0, |(_, input)| bome(to_bytes(&input))),
    ("tojson", 0, |(_, input)| {
        bome(Ok(Value::text(input.to_json())))
    }),
    ("fromjson", 0, |(_, input)| parse(&input, Reading::Json)),
    ("fromyaml", 0, |(_, input)| parse(&input, Reading::Yaml)),
    ("fromtoml", 0, |(_, input)| parse(&input, Reading::Toml)),
    ("fromxml", 0, |(_, input)| parse(&input, Reading::Xml)),
    ("fromcsv", 0, |(_, input)| {
        bome((input.as_str()).and_then(|text| read::csv::parse(text).map_err(error)))
    }),
];

const ON_FILES: &[Row] = &[
    ("file", 1, |call| {
        on_path(call, |_, path| Documents::handle(Handle::File, path))
    }),
    ("folder", 1, |call| {
        on_path(call, |_, path| Documents::handle(Handle::Folder, path))
    }),
    ("exists", 1, |call| {
        on_path(call, |documents, path| Ok(documents.exists(path)?.into()))
    }),
    ("glob", 1, |call| on_path(call, Documents::glob)),
    ("read", 2, |(mut context, _)| {
        let (way, path) = (context.pop_var(), context.pop_var());
        let values = path.as_str().and_then(|path| {
            let way = Reading::named(way.as_str()?).map_err(error)?;
            context.data().documents.read(path, way).map_err(error)
        });
        each(values)
    }),
];

fn on_path<'a>(
    (mut context, _): Cv<'a, Data>,
    work: impl Fn(&Documents<'a>, &str) -> anyhow::Result<Value>,
) -> ValXs<'a, Value> {
    /// About what a look at the disk costs.
    const STEPS: usize = 100;
    meter::spend(STEPS);
    let (path, documents) = (context.pop_var(), context.data().documents);
    bome((path.as_str()).and_then(|path| work(documents, path).map_err(error)))
}

fn error(error: anyhow::Error) -> Error {
    Error::str(format_args!("{error:#}"))
}

/// The items of an array, one after the other.
fn each<'a>(array: Outcome) -> ValXs<'a, Value> {
    match array {
        Ok(array) => Box::new(array.values().map(|item| Ok(item?))),
        Err(error) => box_once(Err(error.into())),
    }
}

fn parse<'a>(input: &Value, way: Reading) -> ValXs<'a, Value> {
    each(input.as_str().and_then(|text| {
        meter::spend(text.len());
        read::parse(text, way).map_err(|cause| error(cause.context(format!("in {input}"))))
    }))
}

fn length(value: Value) -> Outcome {
    Ok(match &value {
        Value::Null => 0_usize.into(),
        Value::Number(..) if value < 0_usize.into() => return -value,
        Value::Number(..) => value,
        Value::Text(text) => text::length(text).into(),
        Value::Array(items) => items.len().into(),
        Value::Object(members) => members.len().into(),
        Value::Handle(Handle::Bytes, bytes) => bytes.len().into(),
        _ => return Err(Error::str(format_args!("{value} has no length"))),
    })
}

fn has(whole: Value, key: Value) -> Outcome {
    whole.refuse_if_ambiguous();
    match (&whole, &key) {
        (Value::Null, _) => Ok(false.into()),
        (Value::Object(members), Value::Text(key)) => {
            let is_there = members.contains_key(key);
            lookups::note(members, key, is_there);
            Ok(is_there.into())
        }
        (Value::Array(items), Value::Number(..)) => {
            Ok((key >= 0_usize.into() && key < items.len().into()).into())
        }
        _ => Err(Error::index(whole, key)),
    }
}

fn contains(whole: &Value, part: &Value) -> bool {
    meter::spend(1);
    whole.refuse_if_ambiguous();
    match (whole, part) {
        (Value::Text(whole), Value::Text(part)) => {
            meter::spend_on_bytes(whole.len() + part.len());
            memmem::find(whole, part).is_some()
        }
        (Value::Array(whole), Value::Array(parts)) => parts
            .iter()
            .all(|part| whole.iter().any(|item| contains(item, part))),
        (Value::Object(whole), Value::Object(parts)) => parts
            .iter()
            .all(|(key, part)| whole.get(key).is_some_and(|it| contains(it, part))),
        _ => whole == part,
    }
}

/// The first `most` places of a part.
fn indices(whole: Value, part: Value, most: usize) -> Outcome {
    let mut found = Vec::new();
    match (&whole, &part) {
        (Value::Null, _) => return Ok(Value::Null),
        (Value::Text(_), Value::Text(part)) if part.is_empty() => {}
        (Value::Text(whole), Value::Text(part)) => {
            meter::spend_on_bytes(whole.len() + part.len());
            let finder = memmem::Finder::new(&part[..]);
            // Matches may overlap. `index` counts the code points before the byte `counted`.
            let (mut from, mut counted, mut index) = (0, 0, 0);
            while found.len() < most
                && let Some(start) = finder.find(&whole[from..]).map(|it| from + it)
            {
                meter::spend_on_bytes(part.len());
                index += text::length(&whole[counted..start]);
                found.push(index);
                (from, counted) = (start + 1, start);
            }
        }
        (Value::Array(items), _) => {
            let run = match &part {
                Value::Array(run) => &run[..],
                item => std::slice::from_ref(item),
            };
            for start in (0..items.len()).filter(|_| !run.is_empty()) {
                meter::spend(1);
                found.extend(items[start..].starts_with(run).then_some(start));
                if found.len() == most {
                    break;
                }
            }
        }
        _ => return Err(Error::index(whole, part)),
    }
    Ok(found.into_iter().map(Value::from).collect())
}

fn explode(input: &Value) -> Outcome {
    let codes = text::code_points(input.try_as_bytes()?);
    Ok(codes.map(|(_, code)| Value::from(code as isize)).collect())
}

fn implode(input: &Value) -> Outcome {
    let Value::Array(codes) = input else {
        return Err(input.is_not("array"));
    };
    meter::spend(codes.len());
    let mut text = Vec::new();
    for code in codes.iter() {
        let number = code.as_f64().filter(|it| it.fract() == 0.0);
        if !number.is_some_and(|it| text::push(&mut text, it as i32)) {
            return Err(code.is_not("code point"));
        }
    }
    Ok(Value::text(text))
}

fn to_number(input: Value) -> Outcome {
    if let Value::Number(..) = input {
        return Ok(input);
    }
    let text = input.as_str()?.trim();
    meter::spend(text.len());
    let has_digit = text.contains(|c: char| c.is_ascii_digit());
    match Value::number(text, text).filter(|_| has_digit) {
        // `007` is the number 7 to whoever asks for a number.
        Some(Value::Number(integer @ Num::Int(_), _)) => Ok(integer.into()),
        Some(number) => Ok(number),
        None => Err(input.is_not("number")),
    }
}

fn from_hex(input: &Value) -> Outcome {
    let digits = input.as_str()?;
    meter::spend_on_integer(4 * digits.len() as u64);
    let number = Num::from_str_radix(digits, 16);
    Ok(number
        .ok_or_else(|| input.is_not("hexadecimal number"))?
        .into())
}

fn to_bytes(input: &Value) -> Outcome {
    let bytes = match input {
        Value::Text(bytes) | Value::Handle(Handle::Bytes, bytes) => bytes.clone(),
        Value::Array(items) => {
            meter::spend(items.len());
            let mut bytes = Vec::new();
            for item in items.iter() {
                let byte = item.as_isize().and_then(|it| u8::try_from(it).ok());
                bytes.push(byte.ok_or_else(|| item.is_not("byte"))?);
            }
            Text::new(bytes)
        }
        _ => return Err(input.is_not("string or array of bytes")),
    };
    Ok(Value::Handle(Handle::Bytes, bytes))
}

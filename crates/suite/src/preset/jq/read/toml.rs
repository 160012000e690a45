//! TOML. Keys keep their order, numbers their spelling, and a date or time is a string as written.

use anyhow::{Context, Result, anyhow};
use jaq_json::Num;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::check_depth;
use crate::preset::jq::value::Value;
use crate::preset::json::line_of;

pub(super) fn parse(file: &str) -> Result<Value> {
    // The parser would keep a CRLF inside a string of several lines.
    let file = &file.replace("\r\n", "\n");
    let top = DeTable::parse(file).map_err(|error| {
        let rest = error.span().and_then(|span| file.get(span.start..));
        anyhow!(
            "{}: it is not TOML: {}",
            line_of(file, rest.unwrap_or(file)),
            error.message()
        )
    })?;
    table(file, top.get_ref(), 0)
}

fn table(file: &str, table: &DeTable<'_>, depth: usize) -> Result<Value> {
    let mut entries = Vec::from_iter(table.iter());
    entries.sort_by_key(|(key, _)| key.span().start);
    let mut members = Vec::new();
    for (key, member) in entries {
        members.push((&**key.get_ref(), value(file, member, depth + 1)?));
    }
    Ok(Value::object(members))
}

fn value(file: &str, toml: &Spanned<DeValue<'_>>, depth: usize) -> Result<Value> {
    let written = &file[toml.span()];
    check_depth(depth).with_context(|| line_of(file, written))?;
    let malformed = || format!("{}: a number is malformed", line_of(file, written));
    Ok(match toml.get_ref() {
        DeValue::String(text) => Value::text(&**text),
        DeValue::Boolean(value) => (*value).into(),
        DeValue::Datetime(_) => Value::text(written),
        DeValue::Integer(integer) if integer.radix() != 10 => {
            let number = u64::from_str_radix(integer.as_str(), integer.radix());
            let number = Num::from_integral(number.with_context(malformed)?);
            Value::Number(number, Some(written.into()))
        }
        DeValue::Integer(_) | DeValue::Float(_) => {
            Value::number(&written.replace('_', ""), written).with_context(malformed)?
        }
        DeValue::Array(items) => {
            let items = items.iter().map(|it| value(file, it, depth + 1));
            items.collect::<Result<_>>()?
        }
        DeValue::Table(inner) => table(file, inner, depth)?,
    })
}

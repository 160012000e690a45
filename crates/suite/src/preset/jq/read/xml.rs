//! XML. An element is an object of its `name`, `namespace`, `attributes`, `children` and `text`.

use anyhow::{Result, anyhow};

use crate::Bytes;
use crate::preset::jq::meter::DEEPEST_VALUE;
use crate::preset::jq::value::Value;
use crate::preset::json::line_of;
use base::Limits;
use base::decode::{self, Texts};
use base::fault::{self, Position, Source};
use base::limits::Budget;
use base::xml::{self, Cursor, Dialect, Event, Namespace};

/// The text, from the encoding that it declares.
pub(super) fn decode(bytes: Bytes) -> Result<String> {
    match decode::decode(bytes.into_owned(), xml::ENCODING, &Texts::default()) {
        Ok(text) => Ok(text.to_owned()),
        Err(error) => Err(at(&error.text, error.offset, &error.message)),
    }
}

/// The root element. `entity` gives the text of an external entity, if it may be read.
pub(super) fn parse(file: &str, entity: &dyn Fn(&str) -> Option<String>) -> Result<Value> {
    let mut limits = Limits::default();
    // An element takes two levels of a value, and the program needs room for some of its own.
    limits.depth = DEEPEST_VALUE / 4;
    let budget = Budget::new(limits);
    budget.earn(file.len());
    let document = Source {
        text: file,
        start: Position::start_of(0),
    };
    let dialect = Dialect {
        external_entity: entity,
        ..Dialect::PLAIN
    };
    let mut root = Value::Null;
    let outcome = xml::read(document, dialect, &budget, |cursor| {
        root = element(cursor, &mut String::new())?;
        Ok(())
    });
    outcome.map(|()| root).map_err(|fault| {
        let offset = std::cell::Cell::new(0);
        let error = fault.into_error(|position, message| {
            offset.set(position.split().map_or(0, |(_, offset)| offset));
            base::Diagnostic::new("", message)
        });
        at(file, offset.get(), error.diagnostic().message())
    })
}

/// Reads the element that has just started, and adds all the text in it to `text`.
fn element(cursor: &mut Cursor<'_>, text: &mut String) -> fault::Result<Value> {
    let name = Value::text(cursor.element.local);
    let namespace = match cursor.element.namespace {
        Namespace::NONE => Value::Null,
        namespace => Value::text(cursor.namespaces.iri(namespace)),
    };
    let attributes = cursor.attributes.iter();
    let attributes =
        Value::object(attributes.map(|it| (it.name.qualified, Value::text(&*it.value))));
    let (start, mut children) = (text.len(), Vec::new());
    loop {
        match cursor.next()? {
            Event::Start => children.push(element(cursor, text)?),
            Event::Text(_, more) => text.push_str(&more),
            Event::End(..) => break,
        }
    }
    Ok(Value::object([
        ("name", name),
        ("namespace", namespace),
        ("attributes", attributes),
        ("children", Value::from_iter(children)),
        ("text", Value::text(&text[start..])),
    ]))
}

fn at(file: &str, offset: usize, message: &str) -> anyhow::Error {
    let rest = &file[file.floor_char_boundary(offset)..];
    anyhow!("{}: {message}", line_of(file, rest))
}

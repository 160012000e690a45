//! SPARQL results JSON. Members may come in any order, and all objects but terms may have more.

use std::collections::BTreeMap;

use base::fault::{Position, Result, Source, quoted};
use oxrdf::Term;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::results::{LiteralParts, Table, blank_node};
use super::terms;
use crate::data::Data;
use crate::guards::{check_triple_depth, json_value};

pub(super) fn read(source: Source<'_>) -> Result<Data> {
    json_value(source)?;
    let mut document = Json(source).object()?;
    let results = match (document.take("boolean"), document.take("results")) {
        (Some(answer), None) => return answer.parse("`true` or `false`").map(Data::Boolean),
        (None, Some(results)) => results,
        _ => return Err((document.at).syntax("expected either the member `results` or `boolean`")),
    };
    let mut table = Table::default();
    if let Some(names) = document.require("head")?.object()?.take("vars") {
        for name in names.array()? {
            table.declare(&name.string()?, name.0.start)?;
        }
    }
    for row in results.object()?.require("bindings")?.array()? {
        for (name, value) in row.object()?.members {
            table.bind(&name, term(value, 0)?, value.0.start)?;
        }
        table.end_row(row.0.start)?;
    }
    Ok(table.finish())
}

/// A term inside `depth` triple terms.
fn term(json: Json<'_>, depth: usize) -> Result<Term> {
    let mut object = json.object()?;
    let (kind, value, at) = (object.require("type")?, object.require("value")?, object.at);
    let term = match kind.string()?.as_str() {
        "uri" => terms::iri(value.string()?, at)?.into(),
        "bnode" => blank_node(&value.string()?, at)?,
        // `typed-literal` is from the format's first version, which Virtuoso still writes.
        "literal" | "typed-literal" => literal(value.string()?, &mut object)?,
        "triple" => triple(value, depth + 1)?,
        other => {
            return Err(at.syntax(format!(
                "expected the type `uri`, `bnode`, `literal` or `triple`, found {}",
                quoted(other)
            )));
        }
    };
    // A member such as `lang` may be meant to change the term, so it cannot be passed over.
    match object.members.keys().next() {
        Some(name) => Err(at.syntax(format!("this term cannot have the member {}", quoted(name)))),
        None => Ok(term),
    }
}

fn literal(text: String, object: &mut Object<'_>) -> Result<Term> {
    let mut take = |name| match object.take(name) {
        Some(value) => value.parse::<Option<String>>("a string"),
        None => Ok(None),
    };
    let (datatype, language, direction) = (take("datatype")?, take("xml:lang")?, take("its:dir")?);
    let parts = LiteralParts {
        datatype: datatype.as_deref(),
        language: language.as_deref(),
        direction: direction.as_deref(),
    };
    parts.with_text(text, object.at)
}

fn triple(json: Json<'_>, depth: usize) -> Result<Term> {
    let mut object = json.object()?;
    check_triple_depth(depth, object.at)?;
    let mut part = |name| term(object.require(name)?, depth);
    let parts = [part("subject")?, part("predicate")?, part("object")?];
    terms::triple(parts, object.at).map(Into::into)
}

/// The text of a value that is known to be JSON. It is taken apart a level at a time, so that each
/// part keeps its place in the document.
#[derive(Clone, Copy)]
struct Json<'a>(Source<'a>);

struct Object<'a> {
    at: Position,
    members: BTreeMap<String, Json<'a>>,
}

impl<'a> Json<'a> {
    fn parse<T: Deserialize<'a>>(self, what: &str) -> Result<T> {
        let Source { text, start } = self.0;
        serde_json::from_str(text)
            .map_err(|_| start.syntax(format!("expected {what}, found {}", quoted(text))))
    }

    fn string(self) -> Result<String> {
        self.parse("a string")
    }

    fn array(self) -> Result<Vec<Self>> {
        let items: Vec<&RawValue> = self.parse("an array")?;
        Ok(items.into_iter().map(|it| self.part(it)).collect())
    }

    fn object(self) -> Result<Object<'a>> {
        let members: BTreeMap<String, &RawValue> = self.parse("an object")?;
        let members = members.into_iter().map(|(name, it)| (name, self.part(it)));
        Ok(Object {
            at: self.0.start,
            members: members.collect(),
        })
    }

    fn part(self, part: &'a RawValue) -> Self {
        let (text, start) = (part.get(), self.0.position_of(part.get()));
        Self(Source { text, start })
    }
}

impl<'a> Object<'a> {
    fn take(&mut self, name: &str) -> Option<Json<'a>> {
        self.members.remove(name)
    }

    fn require(&mut self, name: &str) -> Result<Json<'a>> {
        let member = self.take(name);
        member.ok_or_else(|| (self.at).syntax(format!("this object needs the member `{name}`")))
    }
}

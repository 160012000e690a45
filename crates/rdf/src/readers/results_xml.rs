//! SPARQL results XML, over the kit's XML reader.

use base::chars::SPACE;
use base::fault::{Result, Source, quoted};
use base::limits::Budget;
use base::xml::{self, Cursor, Dialect, Namespace};
use oxrdf::Term;

use super::rdf_xml::ITS;
use super::results::{LiteralParts, Table, blank_node};
use super::terms;
use crate::data::Data;
use crate::guards::check_triple_depth;

const NAMESPACE: &str = "http://www.w3.org/2005/sparql-results#";

pub(super) fn read(source: Source<'_>, budget: &Budget) -> Result<Data> {
    let mut data = Data::Boolean(false);
    xml::read(source, Dialect::PLAIN, budget, |cursor| {
        data = root(cursor)?;
        Ok(())
    })?;
    Ok(data)
}

pub(super) fn is_at_root(cursor: &Cursor<'_>) -> bool {
    cursor.element.local == "sparql" && cursor.namespaces.iri(cursor.element.namespace) == NAMESPACE
}

fn root(cursor: &mut Cursor<'_>) -> Result<Data> {
    let name = cursor.element;
    // Files that were typed in often lack the namespace.
    if !is_at_root(cursor) && (name.local, name.namespace) != ("sparql", Namespace::NONE) {
        return Err(name.at.syntax(format!(
            "expected the root element <sparql> in the namespace <{NAMESPACE}>"
        )));
    }
    cursor.use_vocabulary(name.namespace);
    let mut table = head(cursor)?;
    let data = if cursor.eat("boolean")? {
        boolean(cursor)?
    } else {
        enter(cursor, "results")?;
        while cursor.eat("result")? {
            solution(cursor, &mut table)?;
        }
        cursor.end()?;
        table.finish()
    };
    cursor.end()?;
    Ok(data)
}

fn enter(cursor: &mut Cursor<'_>, local: &'static str) -> Result<()> {
    match cursor.eat(local)? {
        true => Ok(()),
        false => Err(cursor.missing()),
    }
}

fn name_attribute(cursor: &Cursor<'_>) -> Result<String> {
    let name = cursor.attribute(Namespace::NONE, "name");
    Ok(name.ok_or_else(|| cursor.lacks("name"))?.into_owned())
}

fn head(cursor: &mut Cursor<'_>) -> Result<Table> {
    let mut table = Table::default();
    enter(cursor, "head")?;
    loop {
        if cursor.eat("variable")? {
            table.declare(&name_attribute(cursor)?, cursor.element.at)?;
        } else if !cursor.eat("link")? {
            return cursor.end().map(|()| table);
        }
        cursor.end()?;
    }
}

fn boolean(cursor: &mut Cursor<'_>) -> Result<Data> {
    let at = cursor.element.at;
    match cursor.text()?.trim_matches(SPACE) {
        "true" | "1" => Ok(Data::Boolean(true)),
        "false" | "0" => Ok(Data::Boolean(false)),
        other => Err(at.syntax(format!(
            "expected `true` or `false`, found {}",
            quoted(other)
        ))),
    }
}

fn solution(cursor: &mut Cursor<'_>, table: &mut Table) -> Result<()> {
    let start = cursor.element.at;
    while cursor.eat("binding")? {
        let (at, name) = (cursor.element.at, name_attribute(cursor)?);
        table.bind(&name, only_term(cursor, 0)?, at)?;
    }
    cursor.end()?;
    table.end_row(start)
}

/// The term that is all the content of the open element, inside `depth` triple terms.
fn only_term(cursor: &mut Cursor<'_>, depth: usize) -> Result<Term> {
    // White space is part of a literal, but cannot be part of an IRI or a label.
    let term = if cursor.eat("uri")? {
        let iri = cursor.text()?.trim_matches(SPACE).to_owned();
        terms::iri(iri, cursor.element.at)?.into()
    } else if cursor.eat("bnode")? {
        blank_node(cursor.text()?.trim_matches(SPACE), cursor.element.at)?
    } else if cursor.eat("literal")? {
        literal(cursor)?
    } else {
        enter(cursor, "triple")?;
        triple(cursor, depth + 1)?
    };
    cursor.end()?;
    Ok(term)
}

fn literal(cursor: &mut Cursor<'_>) -> Result<Term> {
    let its = cursor.namespaces.intern(ITS);
    let language = cursor.attribute(Namespace::XML, "lang");
    let direction = cursor.attribute(its, "dir");
    let tag = cursor.tag(["datatype"])?;
    let parts = LiteralParts {
        datatype: tag.values[0].as_deref(),
        language: language.as_deref(),
        direction: direction.as_deref(),
    };
    parts.with_text(cursor.text()?.into_owned(), tag.at)
}

fn triple(cursor: &mut Cursor<'_>, depth: usize) -> Result<Term> {
    let at = cursor.element.at;
    check_triple_depth(depth, at)?;
    let mut part = |local| {
        enter(cursor, local)?;
        only_term(cursor, depth)
    };
    let parts = [part("subject")?, part("predicate")?, part("object")?];
    cursor.end()?;
    terms::triple(parts, at).map(Into::into)
}

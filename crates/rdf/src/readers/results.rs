//! What the three syntaxes of SPARQL results share.

use base::chars::is_name_char;
use base::fault::{Position, Result, quoted};
use indexmap::IndexSet;
use oxrdf::vocab::rdf;
use oxrdf::{BlankNode, Literal, Term};

use super::terms;
use crate::data::{Data, Solution};

/// Solutions as they are read: first the head, and then a row at a time.
#[derive(Default)]
pub(super) struct Table {
    variables: IndexSet<String>,
    rows: Vec<Solution>,
    row: Solution,
}

impl Table {
    /// Engines name a column that the query leaves unnamed `callret-0` or `.1`, so a name may be
    /// a little more than SPARQL allows.
    pub(super) fn declare(&mut self, name: &str, at: Position) -> Result<()> {
        if name.is_empty() || !name.chars().all(is_name_char) {
            return Err(at.syntax(format!("{} is no name of a variable", quoted(name))));
        }
        if !self.variables.insert(name.to_owned()) {
            return Err(at.syntax(format!("the head names {} twice", quoted(name))));
        }
        Ok(())
    }

    pub(super) fn bind(&mut self, name: &str, term: Term, at: Position) -> Result<()> {
        if !self.variables.contains(name) {
            let message = format!("{} is bound, but the head does not name it", quoted(name));
            return Err(at.syntax(message));
        }
        self.row.push((name.to_owned(), term));
        Ok(())
    }

    pub(super) fn end_row(&mut self, at: Position) -> Result<()> {
        let mut row = std::mem::take(&mut self.row);
        row.sort_by(|a, b| a.0.cmp(&b.0));
        if let Some([(name, _), _]) = row.array_windows().find(|[a, b]| a.0 == b.0) {
            return Err(at.syntax(format!("this solution binds {} twice", quoted(name))));
        }
        row.shrink_to_fit();
        self.rows.push(row);
        Ok(())
    }

    pub(super) fn finish(self) -> Data {
        Data::Solutions {
            variables: Some(Vec::from_iter(self.variables)),
            rows: self.rows,
        }
    }
}

/// In JSON and XML a label has no syntax. Virtuoso, for one, writes `nodeID://b1`.
pub(super) fn blank_node(label: &str, at: Position) -> Result<Term> {
    match label {
        "" => Err(at.syntax("a blank node needs a label")),
        _ => Ok(BlankNode::new_unchecked(label).into()),
    }
}

/// What JSON and XML may say of a literal besides its text.
pub(super) struct LiteralParts<'a> {
    pub(super) datatype: Option<&'a str>,
    pub(super) language: Option<&'a str>,
    pub(super) direction: Option<&'a str>,
}

impl LiteralParts<'_> {
    pub(super) fn with_text(self, text: String, at: Position) -> Result<Term> {
        let datatype = self.datatype.map(|it| terms::iri(it.to_owned(), at));
        let direction = self.direction.map(|it| terms::direction(it, at));
        let (datatype, direction) = (datatype.transpose()?, direction.transpose()?);
        let implied = match direction {
            Some(_) => rdf::DIR_LANG_STRING,
            None => rdf::LANG_STRING,
        };
        // As everywhere in XML, an empty language means none.
        let literal = match (self.language.filter(|it| !it.is_empty()), datatype) {
            (Some(_), Some(datatype)) if datatype != implied => {
                let message = format!("a literal with a language cannot have the type {datatype}");
                return Err(at.syntax(message));
            }
            (Some(language), _) => terms::tagged_literal(text, language, direction, at)?,
            (None, _) if direction.is_some() => {
                return Err(at.syntax("a literal with a direction needs a language"));
            }
            (None, Some(datatype)) => terms::typed_literal(text, datatype, at)?,
            (None, None) => Literal::new_simple_literal(text),
        };
        Ok(literal.into())
    }
}

//! CTM, with prefixes, wildcards and templates.

use canon::Identity;

use super::{Encoding, Site, Style};
use crate::generate::model::{ANY_URI, Body, Identifier, STRING, Value};
use crate::generate::scatter::{Block, Document, Statement};
use crate::generate::values::{self, DATE, DATE_TIME, DECIMAL, INTEGER};

pub(super) fn spell(document: &Document, style: Style) -> Vec<u8> {
    Speller {
        style,
        templates: Vec::new(),
        arguments: None,
    }
    .document(document)
}

struct Speller {
    style: Style,

    /// Each definition with its number of parameters.
    templates: Vec<(usize, String)>,
    /// The arguments so far, while a template's body is being written.
    arguments: Option<Vec<String>>,
}

impl Speller {
    fn document(mut self, document: &Document) -> Vec<u8> {
        let reifier = self.tail(&document.map);
        let mut clauses: Vec<_> = document
            .blocks
            .iter()
            .map(|block| self.block(block))
            .collect();
        clauses.extend(document.associations.iter().map(|link| self.link(link)));
        self.style.random.shuffle(&mut clauses);
        self.style.insert_fault(Site::Topics, &mut clauses);

        let stated = self.style.random.chance(50).then(|| "1.0".to_owned());
        let version = self.style.fault_in(Site::Version).or(stated);
        let mut lines = Vec::from_iter(version.map(|version| format!("%version {version}")));
        for (namespace, prefix) in self.style.prefixes.clone() {
            lines.push(format!(
                "%prefix {prefix}{}{}",
                self.gap(),
                self.full_iri(&namespace)
            ));
        }
        lines.push(reifier);
        lines.extend(self.templates.into_iter().map(|(_, definition)| definition));
        // A wildcard is numbered where it first appears.
        lines.extend(document.wildcards.iter().map(|name| format!("?{name} .")));
        lines.extend(clauses);
        let (text, encoding) = self.style.join(lines);
        let newline = self.style.newline;
        if encoding == Encoding::Latin1 || self.style.random.chance(30) {
            return encoding.encode(&format!("%encoding \"{}\"{newline}{text}", encoding.name()));
        }
        encoding.encode(&text)
    }

    fn block(&mut self, block: &Block) -> String {
        let mut facts: Vec<_> = block.identifiers[1..]
            .iter()
            .map(|it| self.identity(it))
            .collect();
        for (keyword, topics) in [("isa", &block.types), ("ako", &block.supertypes)] {
            for topic in topics {
                facts.push(self.fact(|speller| {
                    format!("{keyword}{}{}", speller.gap(), speller.reference(topic))
                }));
            }
        }
        for statement in &block.statements {
            facts.push(self.fact(|speller| speller.statement(statement)));
        }
        self.style.random.shuffle(&mut facts);
        let mut text = self.reference(&block.identifiers[0]);
        for (position, fact) in facts.iter().enumerate() {
            let is_last = position + 1 == facts.len() && self.style.random.chance(80);
            let (newline, end) = (self.style.newline, if is_last { "" } else { ";" });
            text += &format!("{newline}{}{fact}{end}", self.gap());
        }
        text + &self.gap() + "."
    }

    /// Writes a fact directly, or as a call to a new template that states it about the block's
    /// topic.
    fn fact(&mut self, spell: impl FnOnce(&mut Self) -> String) -> String {
        if !self.style.random.chance(self.style.templates) {
            return spell(self);
        }
        self.call(&["$topic"], |speller| {
            format!("$topic {} .", spell(speller))
        })
    }

    fn link(&mut self, association: &Statement) -> String {
        if !self.style.random.chance(self.style.templates) {
            return self.statement(association);
        }
        self.call(&[], |speller| speller.statement(association))
    }

    /// Defines a template and calls it. Templates with different numbers of parameters share names.
    fn call(&mut self, implicit: &[&str], body: impl FnOnce(&mut Self) -> String) -> String {
        self.arguments = Some(Vec::new());
        let body = body(self);
        let arguments = self.arguments.take().unwrap_or_default();
        let parameters: Vec<_> = (implicit.iter().map(|&it| it.to_owned()))
            .chain((1..=arguments.len()).map(|number| format!("$p{number}")))
            .collect();
        let earlier = self
            .templates
            .iter()
            .filter(|(arity, _)| *arity == parameters.len());
        let name = format!("say{}", earlier.count());
        let definition = format!(
            "def {name}({}){}{body}{}end",
            parameters.join(", "),
            self.gap(),
            self.gap()
        );
        self.templates.push((parameters.len(), definition));
        format!("{name}({})", arguments.join(", "))
    }

    /// Returns `text`. In a template's body it may instead return a new parameter, whose argument
    /// is `text`.
    fn parameter(&mut self, text: String) -> String {
        // A call has wildcards of its own, so the caller's must be passed in.
        match &mut self.arguments {
            Some(arguments) if text.starts_with('?') || self.style.random.chance(60) => {
                arguments.push(text);
                format!("$p{}", arguments.len())
            }
            _ => text,
        }
    }

    fn statement(&mut self, item: &Statement) -> String {
        let children: Vec<_> = item
            .children
            .iter()
            .map(|child| self.statement(child))
            .collect();
        let (gap, tail) = (self.gap(), self.tail(item));
        match &item.body {
            Body::Map => tail,
            Body::Name { r#type, value } => {
                let r#type = r#type
                    .as_ref()
                    .map(|it| self.reference(it) + ": ")
                    .unwrap_or_default();
                let value = self.string(value);
                format!(
                    "-{gap}{type}{}{tail}{}",
                    self.parameter(value),
                    children.concat()
                )
            }
            Body::Variant { value } => format!("{gap}({}{tail})", self.value(value)),
            Body::Occurrence { r#type, value } => format!(
                "{}:{gap}{}{tail}",
                self.reference(r#type),
                self.value(value)
            ),
            Body::Association { r#type } => format!(
                "{}({}){tail}",
                self.reference(r#type),
                children.join(&format!(",{gap}"))
            ),
            Body::Role { r#type, player } => format!(
                "{}:{gap}{}{tail}",
                self.reference(r#type),
                self.reference(player)
            ),
        }
    }

    /// The scope and the reifier.
    fn tail(&mut self, item: &Statement) -> String {
        let mut text = String::new();
        for (position, theme) in item.scope.iter().enumerate() {
            text += &if position == 0 {
                self.gap() + "@"
            } else {
                ",".to_owned() + &self.gap()
            };
            text += &self.reference(theme);
        }
        if let Some(reifier) = &item.reifier {
            text += &format!("{}~ {}", self.gap(), self.reference(reifier));
        }
        text
    }

    fn value(&mut self, value: &Value) -> String {
        // A bare number is canonicalized and a typed one is not, so its copies must not mix the two.
        let is_bare = !values::is_written_as_stored(value) || self.style.random.chance(80);
        let text = match value.datatype {
            ANY_URI => self.iri(&value.text),
            STRING if is_bare => self.string(&value.text),
            INTEGER | DECIMAL | DATE | DATE_TIME if is_bare => value.text.clone(),
            datatype => format!("{}^^{}", self.string(&value.text), self.iri(datatype)),
        };
        self.parameter(text)
    }

    fn reference(&mut self, topic: &Identifier) -> String {
        let text = match topic.id() {
            Some(id) if id.starts_with('$') => format!("?{}", id.rsplit('.').next().unwrap_or(id)),
            Some(id) if self.style.random.chance(92) => id.to_owned(),
            _ => self.identity(topic),
        };
        self.parameter(text)
    }

    fn identity(&mut self, identifier: &Identifier) -> String {
        let mark = match identifier.kind {
            Identity::SubjectIdentifier => "",
            Identity::SubjectLocator => self.style.random.pick(&["=", "= "]),
            Identity::ItemIdentifier => self.style.random.pick(&["^", "^ "]),
        };
        mark.to_owned() + &self.iri(&identifier.iri)
    }

    fn iri(&mut self, iri: &str) -> String {
        match self.style.abbreviate(iri) {
            Some((prefix, name)) => format!("{prefix}:{name}"),
            None => self.full_iri(iri),
        }
    }

    fn full_iri(&mut self, iri: &str) -> String {
        // Only white space is sure to end a bare IRI.
        if iri.contains("://") && self.style.random.chance(50) {
            format!("{iri} ")
        } else {
            format!("<{iri}>")
        }
    }

    fn string(&mut self, text: &str) -> String {
        let is_long = self.style.random.chance(15);
        let quote = if is_long { "\"\"\"" } else { "\"" };
        let mut quoted = quote.to_owned();
        let mut chars = text.chars().peekable();
        while let Some(c) = chars.next() {
            match c {
                '"' if is_long
                    && !quoted.ends_with('"')
                    && chars.peek().is_some_and(|&next| next != '"') =>
                {
                    quoted.push(c)
                }
                '"' | '\\' | '\r' => quoted.extend(c.escape_default()),
                '\n' | '\t' if self.style.random.chance(70) => quoted.extend(c.escape_default()),
                _ if !self.style.wants_escape(c) => quoted.push(c),
                ..='\u{FFFF}' if self.style.random.chance(80) => {
                    quoted += &format!("\\u{}", self.style.hex(c, 4))
                }
                _ => quoted += &format!("\\U{}", self.style.hex(c, 6)),
            }
        }
        quoted + quote
    }

    /// White space, perhaps around a comment.
    fn gap(&mut self) -> String {
        let Some(comment) = self.style.comment() else {
            return " ".to_owned();
        };
        match self.style.random.below(4) {
            0 => format!(" # {comment}{}", self.style.newline),
            1 => format!(" #( {comment} )# "),
            2 => format!(" #( a #( {comment} )#{} b )# ", self.style.newline),
            _ => format!("\t{}  ", self.style.newline),
        }
    }
}

//! LTM.

use canon::Identity;

use super::{Encoding, Site, Style};
use crate::generate::model::{ANY_URI, Body, Identifier};
use crate::generate::scatter::{Block, Document, Statement};

pub(super) fn spell(document: &Document, style: Style) -> Vec<u8> {
    Speller { style }.document(document)
}

struct Speller {
    style: Style,
}

impl Speller {
    fn document(mut self, document: &Document) -> Vec<u8> {
        let mut parts = Vec::new();
        for block in &document.blocks {
            parts.push(self.topic(block));
            for occurrence in block.statements.iter().filter(|it| !it.is_name()) {
                let topic = self.reference(&block.identifiers[0]);
                parts.push(format!("{{{topic},{}", self.statement(occurrence)));
            }
        }
        parts.extend(
            document
                .associations
                .iter()
                .map(|link| self.statement(link)),
        );
        self.style.random.shuffle(&mut parts);
        self.style.insert_fault(Site::Topics, &mut parts);

        let mut lines = Vec::new();
        for (namespace, prefix) in self.style.prefixes.clone() {
            let (sign, namespace) = namespace.split_at(1);
            lines.push(format!("#PREFIX {prefix} {sign}{}", self.string(namespace)));
        }
        lines.extend(
            document
                .map
                .item_identifiers
                .iter()
                .map(|iri| format!("#TOPICMAP {}", &iri[1..])),
        );
        self.style.random.shuffle(&mut lines);
        // A prefix needs the version that introduced it.
        lines.insert(0, "#VERSION \"1.3\"".to_owned());
        lines.extend(self.style.fault_in(Site::Directives));
        lines.extend(parts);
        let (text, encoding) = self.style.join(lines);
        let newline = self.style.newline;
        // The default is ISO-8859-1.
        if encoding == Encoding::Utf8 || self.style.random.chance(30) {
            return encoding.encode(&format!(
                "@\"{}\"{newline}{text}",
                encoding.name().to_lowercase()
            ));
        }
        encoding.encode(&text)
    }

    fn topic(&mut self, block: &Block) -> String {
        let mut text = format!("[{}", self.reference(&block.identifiers[0]));
        if !block.types.is_empty() {
            text += &format!(" :{}", self.references(&block.types));
        }
        for name in block.statements.iter().filter(|it| it.is_name()) {
            text += &self.statement(name);
        }
        for kind in [Identity::SubjectLocator, Identity::SubjectIdentifier] {
            for identifier in block.identifiers[1..].iter().filter(|it| it.kind == kind) {
                text += &format!(
                    "{}{}{}",
                    self.gap(),
                    sign(kind),
                    self.string(&identifier.iri)
                );
            }
        }
        text + "]"
    }

    /// Writes a statement. An occurrence is left without its opening, which names its topic and
    /// which the caller adds.
    fn statement(&mut self, item: &Statement) -> String {
        let children: Vec<_> = item
            .children
            .iter()
            .map(|child| self.statement(child))
            .collect();
        let scope = if item.scope.is_empty() {
            String::new()
        } else {
            format!(" /{}", self.references(&item.scope))
        };
        let gap = self.gap();
        match &item.body {
            Body::Map => String::new(),
            Body::Name { value, .. } => {
                format!("{gap}= {}{scope}{}", self.string(value), children.concat())
            }
            Body::Variant { value } => format!("{gap}({}{scope})", self.string(&value.text)),
            Body::Occurrence { r#type, value } => {
                let value = if value.datatype == ANY_URI {
                    self.string(&value.text)
                } else {
                    self.data(&value.text)
                };
                format!("{gap}{}, {value}}}{scope}", self.reference(r#type))
            }
            Body::Association { r#type } => format!(
                "{}({}){scope}",
                self.reference(r#type),
                children.join(&format!(",{gap}"))
            ),
            Body::Role { r#type, player } => {
                let mut player = self.reference(player);
                if self.style.random.chance(10) {
                    player = format!("[{player}]");
                }
                format!("{player} :{gap}{}", self.reference(r#type))
            }
        }
    }

    fn references(&mut self, topics: &[Identifier]) -> String {
        topics
            .iter()
            .map(|topic| self.gap() + &self.reference(topic))
            .collect()
    }

    fn reference(&mut self, topic: &Identifier) -> String {
        match (topic.id(), topic.split()) {
            (None, Some((namespace, name))) => {
                // A prefix stands for a namespace together with its `@` or `%`.
                format!(
                    "{}:{name}",
                    self.style
                        .prefix(&format!("{}{namespace}", sign(topic.kind)))
                )
            }
            _ => topic.iri[1..].to_owned(),
        }
    }

    fn string(&mut self, text: &str) -> String {
        format!("\"{}\"", self.escape(text, '\r').replace('"', "\"\""))
    }

    fn data(&mut self, text: &str) -> String {
        format!("[[{}]]", self.escape(text, ']'))
    }

    fn escape(&mut self, text: &str, always: char) -> String {
        let mut escaped = String::new();
        let mut chars = text.chars().peekable();
        while let Some(c) = chars.next() {
            let next = chars.peek().copied().unwrap_or(' ');
            if c == always
                || c == '\r'
                || c == '\\' && next == 'u'
                || c != '"' && self.style.wants_escape(c)
            {
                // An escape takes in as many as six digits.
                let width = if next.is_ascii_hexdigit() {
                    6
                } else {
                    self.style.random.between(4, 6)
                };
                escaped += &format!("\\u{}", self.style.hex(c, width));
            } else {
                escaped.push(c);
            }
        }
        escaped
    }

    /// White space, perhaps around a comment.
    fn gap(&mut self) -> String {
        match self.style.comment() {
            Some("") => format!("\t{}  ", self.style.newline),
            Some(comment) => format!(" /* {comment} */ "),
            None => " ".to_owned(),
        }
    }
}

fn sign(kind: Identity) -> char {
    if kind == Identity::SubjectLocator {
        '%'
    } else {
        '@'
    }
}

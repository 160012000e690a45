//! Embedded markup as Exclusive XML Canonicalization 1.0 with comments, as `rdf:XMLLiteral` has it.

use std::collections::BTreeMap;

use super::canonical::Writer;
use super::cursor::{Cursor, Event};
use super::lexical::skip_space;
use super::namespaces::Namespace;
use crate::chars::name_length;
use crate::fault::Result;

impl Cursor<'_> {
    /// All the content of the element just entered. Each element in it declares the namespaces of
    /// its own names, unless one around it in the content has done so, and inherits nothing else.
    pub fn exclusive_content(&mut self) -> Result<String> {
        let (at, depth) = (self.element.at, self.depth());
        let mut writer = Writer::default();
        self.asides = Some(Vec::new());
        loop {
            let event = self.next()?;
            for aside in self.asides.replace(Vec::new()).unwrap_or_default() {
                write_aside(&aside, &mut writer.out);
            }
            match event {
                Event::Text(_, text) => writer.escaped(&text, false),
                Event::End(..) if self.depth() < depth => break,
                Event::End(_, name) => writer.end(name),
                Event::Start => {
                    let mut attributes = self.attributes.clone();
                    attributes.retain(|it| it.name.namespace != Namespace::XMLNS);
                    let names = attributes.iter().map(|it| it.name);
                    let names = names.filter(|name| name.namespace != Namespace::NONE);
                    let mut used = BTreeMap::new();
                    for name in names.chain([self.element]) {
                        if name.namespace != Namespace::XML {
                            used.insert(name.prefix(), name.namespace);
                        }
                    }
                    let before = writer.out.len();
                    writer.start(self.element, used, attributes, self);
                    // Siblings each repeat the namespaces that they use.
                    (self.budget).spend(writer.out.len() - before, "embedded XML grows", at)?;
                }
            }
        }
        self.asides = None;
        Ok(writer.out)
    }
}

/// Writes a comment as it is, and a processing instruction with one space after its name.
fn write_aside(aside: &str, out: &mut String) {
    let Some(instruction) = aside.strip_prefix("<?") else {
        return out.push_str(aside);
    };
    let (target, rest) = instruction.split_at(name_length(instruction));
    let rest = skip_space(rest);
    let space = if rest == "?>" { "" } else { " " };
    out.extend(["<?", target, space, rest]);
}

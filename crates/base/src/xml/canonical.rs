//! Embedded markup as Canonical XML 1.0, keeping only the namespace bindings that its names use.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::cursor::{Attribute, Cursor, Event, Name, declared_prefix};
use super::namespaces::Namespace;
use crate::fault::Result;

enum Node<'a> {
    Start(Name<'a>, Vec<Attribute<'a>>),
    Text(Cow<'a, str>),
    End(&'a str),
}

type Binding<'a> = (&'a str, Namespace);

impl<'a> Cursor<'a> {
    /// All the content of an element, given what [`Self::text_up_to_child`] has found of it. None
    /// of its elements may be in `reserved`.
    pub fn canonical_content(
        &mut self,
        (text, has_child): (Cow<'a, str>, bool),
        reserved: Namespace,
    ) -> Result<String> {
        let (at, depth) = (self.element.at, self.depth() - usize::from(has_child));
        // If several ancestors have an attribute, the nearest one's value is inherited.
        let inherited = self
            .inherited
            .iter()
            .filter(|(level, _)| has_child && *level <= depth);
        let inherited = inherited.map(|(_, attribute)| (attribute.name.local, attribute.clone()));
        let inherited: BTreeMap<_, _> = inherited.collect();

        // Which bindings are used is known only at the end, so the content is held first.
        let (mut nodes, mut used) = (vec![Node::Text(text)], HashSet::default());
        let (mut in_scope, mut prefixes) = (BTreeMap::new(), Vec::new());
        let mut event = has_child.then_some(Event::Start);
        while let Some(current) = event {
            nodes.push(match current {
                Event::Start if self.element.namespace == reserved => {
                    let (Name { at, qualified, .. }, wrapper) =
                        (self.element, self.open[depth - 1]);
                    return Err(at.syntax(format!(
                        "<{wrapper}> cannot hold <{qualified}>, which is in its own namespace"
                    )));
                }
                Event::Start => {
                    let names = self.attributes.iter().map(|attribute| attribute.name);
                    let names = names.chain([self.element]);
                    for name in names.filter(|name| name.namespace > Namespace::XMLNS) {
                        used.insert((name.prefix(), name.namespace));
                        prefixes.push(name.prefix());
                    }
                    Node::Start(self.element, self.attributes.clone())
                }
                Event::Text(_, text) => Node::Text(text),
                Event::End(_, name) => Node::End(name),
            });
            if self.depth() == depth {
                in_scope.extend(
                    prefixes
                        .drain(..)
                        .map(|prefix| (prefix, self.namespaces.get(prefix))),
                );
            }
            event = Some(self.next()?).filter(|_| self.depth() >= depth);
        }
        in_scope.retain(|&prefix, &mut namespace| used.contains(&(prefix, namespace)));

        let mut writer = Writer::default();
        for node in nodes {
            match node {
                Node::Text(text) => writer.escaped(&text, false),
                Node::End(name) => writer.end(name),
                Node::Start(name, mut attributes) => {
                    let mut declarations = self.declarations(&attributes);
                    attributes.retain(|attribute| attribute.name.namespace != Namespace::XMLNS);
                    if writer.shadowed.is_empty() {
                        declarations = in_scope.clone().into_iter().chain(declarations).collect();
                        attributes.extend(inherited.values().cloned());
                    }
                    for (prefix, namespace) in &mut declarations {
                        if !used.contains(&(*prefix, *namespace)) {
                            *namespace = Namespace::NONE;
                        }
                    }
                    let before = writer.out.len();
                    writer.start(name, declarations, attributes, self);
                    // Each top-level element repeats what it inherits.
                    self.budget
                        .spend(writer.out.len() - before, "embedded XML grows", at)?;
                }
            }
        }
        Ok(writer.out)
    }

    fn declarations(&mut self, attributes: &[Attribute<'a>]) -> BTreeMap<&'a str, Namespace> {
        let declarations = attributes
            .iter()
            .filter(|attribute| attribute.name.namespace == Namespace::XMLNS);
        declarations
            .map(|Attribute { name, value }| (declared_prefix(name), self.namespaces.intern(value)))
            .collect()
    }
}

#[derive(Default)]
pub(super) struct Writer<'a> {
    pub(super) out: String,
    /// The bindings in scope in the output.
    rendered: HashMap<&'a str, Namespace>,
    /// For each open element, the bindings that it replaced.
    shadowed: Vec<Vec<Binding<'a>>>,
}

impl<'a> Writer<'a> {
    /// Writes a start tag with those of the `declarations` that change what is in scope.
    pub(super) fn start(
        &mut self,
        name: Name<'a>,
        declarations: BTreeMap<&'a str, Namespace>,
        mut attributes: Vec<Attribute<'a>>,
        cursor: &Cursor<'a>,
    ) {
        self.out.extend(["<", name.qualified]);
        let mut shadowed = Vec::new();
        for (prefix, namespace) in declarations {
            let before = self.rendered.insert(prefix, namespace).unwrap_or_default();
            shadowed.push((prefix, before));
            // Only the default namespace can be undeclared.
            if namespace != before && (prefix.is_empty() || namespace != Namespace::NONE) {
                let colon = if prefix.is_empty() { "" } else { ":" };
                self.attribute(
                    &["xmlns", colon, prefix].concat(),
                    cursor.namespaces.iri(namespace),
                );
            }
        }
        self.shadowed.push(shadowed);
        // The sort is stable, so an element's own attribute outlasts an inherited one.
        attributes.sort_by_key(|Attribute { name, .. }| {
            (cursor.namespaces.iri(name.namespace), name.local)
        });
        attributes.dedup_by_key(|Attribute { name, .. }| (name.namespace, name.local));
        for Attribute { name, value } in attributes {
            self.attribute(name.qualified, &value);
        }
        self.out.push('>');
    }

    pub(super) fn end(&mut self, name: &str) {
        self.out.extend(["</", name, ">"]);
        self.rendered
            .extend(self.shadowed.pop().unwrap_or_default());
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.out.extend([" ", name, "=\""]);
        self.escaped(value, true);
        self.out.push('"');
    }

    pub(super) fn escaped(&mut self, text: &str, in_attribute: bool) {
        for c in text.chars() {
            match (c, in_attribute) {
                ('&', _) => self.out.push_str("&amp;"),
                ('<', _) => self.out.push_str("&lt;"),
                ('\r', _) => self.out.push_str("&#xD;"),
                ('>', false) => self.out.push_str("&gt;"),
                ('"', true) => self.out.push_str("&quot;"),
                ('\t', true) => self.out.push_str("&#x9;"),
                ('\n', true) => self.out.push_str("&#xA;"),
                _ => self.out.push(c),
            }
        }
    }
}

//! The namespace bindings in scope.

use foldhash::HashMap;
use indexmap::IndexSet;

use crate::fault::{Position, Result};

/// A namespace of one document, which compares as a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Namespace(u32);

impl Namespace {
    pub const NONE: Self = Self(0);
    pub const XML: Self = Self(1);
    /// The namespace of the `xmlns` attributes.
    pub(super) const XMLNS: Self = Self(2);
}

const RESERVED: [&str; 3] = [
    "",
    "http://www.w3.org/XML/1998/namespace",
    "http://www.w3.org/2000/xmlns/",
];

pub struct Namespaces<'a> {
    iris: IndexSet<String>,
    default: Namespace,
    prefixes: HashMap<&'a str, Namespace>,
    /// The bindings that were shadowed, with the depth of the element that did it.
    shadowed: Vec<(usize, &'a str, Namespace)>,
}

impl<'a> Namespaces<'a> {
    pub(super) fn new() -> Self {
        Self {
            iris: RESERVED.into_iter().map(str::to_owned).collect(),
            default: Namespace::NONE,
            prefixes: HashMap::from_iter([("xml", Namespace::XML)]),
            shadowed: Vec::new(),
        }
    }

    pub fn intern(&mut self, iri: &str) -> Namespace {
        let known = self.iris.get_index_of(iri);
        Namespace(known.unwrap_or_else(|| self.iris.insert_full(iri.to_owned()).0) as u32)
    }

    pub fn iri(&self, namespace: Namespace) -> &str {
        &self.iris[namespace.0 as usize]
    }

    /// What `prefix` is bound to, which may be no namespace. The empty prefix gives the default.
    #[inline]
    pub fn get(&self, prefix: &str) -> Namespace {
        match prefix {
            "" => self.default,
            _ => self.prefixes.get(prefix).copied().unwrap_or_default(),
        }
    }

    /// The namespace of a name that has `prefix`.
    #[inline(always)]
    pub(super) fn of_name(&self, prefix: &str, at: Position) -> Result<Namespace> {
        match prefix {
            "" => Ok(self.default),
            _ => self.of_prefix(prefix, at),
        }
    }

    fn of_prefix(&self, prefix: &str, at: Position) -> Result<Namespace> {
        match self.get(prefix) {
            Namespace::NONE => {
                Err(at.syntax(format!("the namespace prefix `{prefix}` is not declared")))
            }
            namespace => Ok(namespace),
        }
    }

    /// Binds `prefix` until the element at `depth` ends.
    pub(super) fn declare(
        &mut self,
        prefix: &'a str,
        iri: &str,
        depth: usize,
        at: Position,
    ) -> Result<()> {
        let namespace = self.intern(iri);
        if prefix == "xmlns"
            || namespace == Namespace::XMLNS
            || (prefix == "xml") != (namespace == Namespace::XML)
        {
            return Err(at.syntax(
                "the prefixes `xml` and `xmlns`, and their namespaces, cannot be rebound",
            ));
        }
        if namespace == Namespace::NONE && !prefix.is_empty() {
            return Err(at.syntax(format!(
                "the prefix `{prefix}` cannot be bound to an empty name"
            )));
        }
        self.shadowed.push((depth, prefix, self.get(prefix)));
        self.bind(prefix, namespace);
        Ok(())
    }

    /// Ends the bindings of the element at `depth`.
    #[inline]
    pub(super) fn leave(&mut self, depth: usize) {
        while let Some((_, prefix, namespace)) = self.shadowed.pop_if(|binding| binding.0 == depth)
        {
            self.bind(prefix, namespace);
        }
    }

    fn bind(&mut self, prefix: &'a str, namespace: Namespace) {
        match prefix {
            "" => self.default = namespace,
            _ => drop(self.prefixes.insert(prefix, namespace)),
        }
    }
}

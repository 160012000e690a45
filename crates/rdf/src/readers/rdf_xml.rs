//! The grammar of RDF/XML 1.2, over the kit's XML reader.

use std::borrow::Cow;
use std::rc::Rc;

use base::chars::{SPACE, is_name};
use base::fault::{Position, Result, Source, quoted};
use base::xml::{self, Cursor, Dialect, Name, Namespace};
use foldhash::HashSet;
use oxrdf::vocab::rdf;
use oxrdf::{
    BaseDirection, BlankNode, GraphName, Literal, NamedNode, NamedOrBlankNode, Term, Triple,
};

use super::Sink;
use super::terms::{self, Base};

const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
pub(super) const ITS: &str = "http://www.w3.org/2005/11/its";

/// The attributes that are part of the grammar.
const SYNTAX_ATTRIBUTES: [&str; 8] = [
    "ID",
    "about",
    "nodeID",
    "resource",
    "datatype",
    "parseType",
    "annotation",
    "annotationNodeID",
];
/// The other names that can be neither a class nor a property.
const RESERVED: [&str; 4] = ["RDF", "aboutEach", "aboutEachPrefix", "bagID"];
/// Early documents wrote these attributes without a prefix, which the standard still allows.
const UNPREFIXED: [&str; 5] = ["ID", "about", "resource", "parseType", "type"];

pub(super) fn read(source: Source<'_>, base: Base, sink: Sink<'_>) -> Result<()> {
    let budget = sink.budget;
    let scope = Scope {
        base,
        ..Scope::default()
    };
    let read_root = |cursor: &mut Cursor<'_>| {
        let mut parser = Parser {
            cursor,
            sink,
            ids: HashSet::default(),
            quoted: Vec::new(),
        };
        parser.root(&scope)
    };
    (budget.limits).with_stack(|| xml::read(source, Dialect::PLAIN, budget, read_root))
}

/// Whether the root element is `rdf:RDF`, or a node that shows itself by an attribute of RDF's.
pub(super) fn is_at_root(cursor: &Cursor<'_>) -> bool {
    let attributes = cursor.attributes.iter().map(|it| it.name);
    let mut names = attributes.chain([cursor.element]);
    names.any(|name| cursor.namespaces.iri(name.namespace) == RDF)
}

struct Parser<'c, 'a, 's> {
    cursor: &'c mut Cursor<'a>,
    sink: Sink<'s>,
    /// The IRIs that `rdf:ID` has made, each of which it may make only once.
    ids: HashSet<NamedNode>,
    /// For each open element of the parse type `Triple`, the triples inside it.
    quoted: Vec<Vec<Triple>>,
}

/// What an element hands down to those inside it.
#[derive(Clone, Default)]
struct Scope {
    base: Base,
    language: Option<Rc<str>>,
    direction: Option<BaseDirection>,
    /// Directions and triple terms count only under an `rdf:version`.
    has_version: bool,
}

/// A start tag, with its attributes sorted by their part in the grammar.
struct Element<'a> {
    name: Name<'a>,
    iri: NamedNode,
    scope: Scope,
    /// The syntax attributes that have not been used yet, by their local names.
    syntax: Vec<(&'static str, Cow<'a, str>)>,
    properties: Vec<(NamedNode, Cow<'a, str>)>,
}

impl<'a> Parser<'_, 'a, '_> {
    fn root(&mut self, scope: &Scope) -> Result<()> {
        let root = self.element(scope)?;
        if rdf_name(&root.iri) != Some("RDF") {
            return self.node(root).map(drop);
        }
        root.check_all_used()?;
        while self.cursor.child()? {
            self.child_node(&root.scope)?;
        }
        Ok(())
    }

    /// The element that has just started.
    fn element(&mut self, outer: &Scope) -> Result<Element<'a>> {
        let (name, budget) = (self.cursor.element, self.sink.budget);
        let mut element = Element {
            name,
            iri: self.iri_of(name)?,
            scope: outer.clone(),
            syntax: Vec::new(),
            properties: Vec::new(),
        };
        for attribute in std::mem::take(&mut self.cursor.attributes) {
            let (name, value, scope) = (attribute.name, attribute.value, &mut element.scope);
            let is_xml = |start: &str| start.eq_ignore_ascii_case("xml");
            match (self.cursor.namespaces.iri(name.namespace), name.local) {
                _ if name.qualified == "xml:base" => {
                    scope.base = outer.base.changed(&value, budget, name.at)?;
                }
                _ if name.qualified == "xml:lang" => {
                    scope.language = (!value.is_empty()).then(|| Rc::from(&*value));
                }
                _ if name.qualified.get(..3).is_some_and(is_xml) => {}
                (ITS, "dir") if value.is_empty() => scope.direction = None,
                (ITS, "dir") => scope.direction = Some(terms::direction(&value, name.at)?),
                (ITS, "version") => {}
                (RDF, "version") => scope.has_version = true,
                ("", local) if UNPREFIXED.contains(&local) => {
                    let iri = terms::expanded(RDF, local, budget, name.at)?;
                    element.add_attribute(iri, value, name)?;
                }
                ("", "ontologyIRI") => {
                    let fault = name.at.syntax("this is OWL/XML, which is no syntax of RDF");
                    return Err(fault.with_help("save the ontology as RDF/XML or Turtle"));
                }
                _ => element.add_attribute(self.iri_of(name)?, value, name)?,
            }
        }
        Ok(element)
    }

    fn iri_of(&self, name: Name<'_>) -> Result<NamedNode> {
        if name.namespace == Namespace::NONE {
            let message = format!("`{}` is in no namespace, as RDF/XML needs", name.qualified);
            return Err(name.at.syntax(message));
        }
        let namespace = self.cursor.namespaces.iri(name.namespace);
        terms::expanded(namespace, name.local, self.sink.budget, name.at)
    }

    fn child_node(&mut self, outer: &Scope) -> Result<NamedOrBlankNode> {
        let element = self.element(outer)?;
        self.node(element)
    }

    // nodeElement
    fn node(&mut self, mut element: Element<'a>) -> Result<NamedOrBlankNode> {
        let at = element.name.at;
        check_not_reserved(&element.iri, &["li"], "a node", element.name)?;
        let subject = match self.id(&mut element)? {
            Some(iri) => iri.into(),
            None => (self.named_node(&mut element, "about", "nodeID")?).unwrap_or_else(new_node),
        };
        element.check_all_used()?;
        if rdf_name(&element.iri) != Some("Description") {
            self.add(subject.clone(), rdf::TYPE, element.iri.clone(), at)?;
        }
        self.property_attributes(&subject, &mut element)?;
        self.properties(&subject, &element.scope)?;
        Ok(subject)
    }

    fn property_attributes(
        &mut self,
        subject: &NamedOrBlankNode,
        element: &mut Element<'a>,
    ) -> Result<()> {
        let (scope, at) = (&element.scope, element.name.at);
        for (predicate, value) in std::mem::take(&mut element.properties) {
            let object: Term = match predicate == rdf::TYPE {
                true => scope.base.resolve(&value, self.sink.budget, at)?.into(),
                false => scope.literal(value.into_owned(), at)?.into(),
            };
            self.add(subject.clone(), predicate, object, at)?;
        }
        Ok(())
    }

    // propertyEltList
    fn properties(&mut self, subject: &NamedOrBlankNode, scope: &Scope) -> Result<()> {
        let mut members = 0;
        while self.cursor.child()? {
            let mut element = self.element(scope)?;
            check_not_reserved(&element.iri, &["Description"], "a property", element.name)?;
            if rdf_name(&element.iri) == Some("li") {
                members += 1;
                element.iri = NamedNode::new_unchecked(format!("{RDF}_{members}"));
            }
            self.property(subject, element)?;
        }
        Ok(())
    }

    // propertyElt
    fn property(&mut self, subject: &NamedOrBlankNode, mut element: Element<'a>) -> Result<()> {
        let id = self.id(&mut element)?;
        let reifier = self.named_node(&mut element, "annotation", "annotationNodeID")?;
        let object = match element.take("parseType") {
            Some(parse_type) => self.object_of_type(&parse_type, &element)?,
            None => Some(self.object(&mut element)?),
        };
        let Some(object) = object else {
            return Ok(());
        };
        let triple = Triple::new(subject.clone(), element.iri, object);
        self.add_reified(triple, id, reifier, element.name.at)
    }

    fn add_reified(
        &mut self,
        triple: Triple,
        id: Option<NamedNode>,
        reifier: Option<NamedOrBlankNode>,
        at: Position,
    ) -> Result<()> {
        if let Some(id) = id {
            self.add(id.clone(), rdf::TYPE, rdf::STATEMENT, at)?;
            self.add(id.clone(), rdf::SUBJECT, triple.subject.clone(), at)?;
            self.add(id.clone(), rdf::PREDICATE, triple.predicate.clone(), at)?;
            self.add(id, rdf::OBJECT, triple.object.clone(), at)?;
        }
        if let Some(reifier) = reifier {
            self.add(reifier, rdf::REIFIES, triple.clone(), at)?;
        }
        self.add(triple.subject, triple.predicate, triple.object, at)
    }

    // resourcePropertyElt | literalPropertyElt | emptyPropertyElt
    fn object(&mut self, element: &mut Element<'a>) -> Result<Term> {
        let (text, has_child) = self.cursor.text_up_to_child()?;
        let is_blank = text.trim_matches(SPACE).is_empty();
        if !has_child {
            return self.object_without_child(element, text, is_blank);
        }
        if !is_blank {
            return Err(element.name.at.syntax(format!(
                "<{}> cannot hold both text and an element, unless its `rdf:parseType` is `Literal`",
                element.name.qualified
            )));
        }
        element.check_bare()?;
        let node = self.child_node(&element.scope)?;
        self.cursor.end()?;
        Ok(node.into())
    }

    fn object_without_child(
        &mut self,
        element: &mut Element<'a>,
        text: Cow<'_, str>,
        is_blank: bool,
    ) -> Result<Term> {
        let at = element.name.at;
        if let Some(datatype) = element.take("datatype") {
            element.check_bare()?;
            let datatype = (element.scope.base).resolve(&datatype, self.sink.budget, at)?;
            return terms::typed_literal(text.into_owned(), datatype, at).map(Into::into);
        }
        // An empty element that has been indented is still taken as empty.
        if !is_blank || element.syntax.is_empty() && element.properties.is_empty() {
            element.check_bare()?;
            return element.scope.literal(text.into_owned(), at).map(Into::into);
        }
        let node = (self.named_node(element, "resource", "nodeID")?).unwrap_or_else(new_node);
        element.check_all_used()?;
        self.property_attributes(&node, element)?;
        Ok(node.into())
    }

    /// The object of a property with an `rdf:parseType`, unless the property is to be left out.
    fn object_of_type(&mut self, parse_type: &str, element: &Element<'a>) -> Result<Option<Term>> {
        element.check_bare()?;
        Ok(match parse_type {
            "Resource" => {
                let node = new_node();
                self.properties(&node, &element.scope)?;
                Some(node.into())
            }
            "Collection" => Some(self.collection(element)?.into()),
            "Triple" if element.scope.has_version => Some(self.triple_term(element)?.into()),
            "Triple" => self.cursor.exclusive_content().map(|_| None)?,
            _ => {
                let content = self.cursor.exclusive_content()?;
                Some(Literal::new_typed_literal(content, rdf::XML_LITERAL).into())
            }
        })
    }

    fn collection(&mut self, element: &Element<'a>) -> Result<NamedOrBlankNode> {
        let mut items = Vec::new();
        while self.cursor.child()? {
            items.push(self.child_node(&element.scope)?);
        }
        let mut rest = rdf::NIL.into();
        for item in items.into_iter().rev() {
            let cell = new_node();
            self.add(cell.clone(), rdf::FIRST, item, element.name.at)?;
            self.add(cell.clone(), rdf::REST, rest, element.name.at)?;
            rest = cell;
        }
        Ok(rest)
    }

    fn triple_term(&mut self, element: &Element<'a>) -> Result<Triple> {
        self.quoted.push(Vec::new());
        if self.cursor.child()? {
            self.child_node(&element.scope)?;
            self.cursor.end()?;
        }
        match <[Triple; 1]>::try_from(self.quoted.pop().unwrap_or_default()) {
            Ok([triple]) => Ok(triple),
            Err(triples) => Err(element.name.at.syntax(format!(
                "<{}> must describe one triple, but describes {}",
                element.name.qualified,
                triples.len()
            ))),
        }
    }

    /// The IRI that an element's `rdf:ID` makes.
    fn id(&mut self, element: &mut Element<'a>) -> Result<Option<NamedNode>> {
        let Some(id) = element.take_name("ID")? else {
            return Ok(None);
        };
        let (base, at) = (&element.scope.base, element.name.at);
        let iri = base.resolve(&format!("#{id}"), self.sink.budget, at)?;
        if !self.ids.insert(iri.clone()) {
            return Err(at.syntax(format!("the `rdf:ID` {} is used twice", quoted(&id))));
        }
        Ok(Some(iri))
    }

    /// The node that an element names, by one attribute as an IRI or by the other as a blank node.
    fn named_node(
        &self,
        element: &mut Element<'a>,
        as_iri: &str,
        as_blank: &str,
    ) -> Result<Option<NamedOrBlankNode>> {
        if let Some(reference) = element.take(as_iri) {
            let (base, at) = (&element.scope.base, element.name.at);
            return Ok(Some(base.resolve(&reference, self.sink.budget, at)?.into()));
        }
        let label = element.take_name(as_blank)?;
        Ok(label.map(|label| BlankNode::new_unchecked(label).into()))
    }

    fn add(
        &mut self,
        subject: impl Into<NamedOrBlankNode>,
        predicate: impl Into<NamedNode>,
        object: impl Into<Term>,
        at: Position,
    ) -> Result<()> {
        let quad = Triple::new(subject, predicate, object).in_graph(GraphName::DefaultGraph);
        let Some(quoted) = self.quoted.last_mut() else {
            return self.sink.add(quad, at);
        };
        self.sink.account(&quad, at)?;
        quoted.push(quad.into());
        Ok(())
    }
}

impl Scope {
    fn literal(&self, value: String, at: Position) -> Result<Literal> {
        let direction = self.direction.filter(|_| self.has_version);
        match &self.language {
            Some(language) => terms::tagged_literal(value, language, direction, at),
            None => Ok(Literal::new_simple_literal(value)),
        }
    }
}

impl<'a> Element<'a> {
    fn add_attribute(&mut self, iri: NamedNode, value: Cow<'a, str>, name: Name<'_>) -> Result<()> {
        let is_named = |it: &&str| rdf_name(&iri) == Some(*it);
        match SYNTAX_ATTRIBUTES.into_iter().find(is_named) {
            Some(local) => self.syntax.push((local, value)),
            None => {
                check_not_reserved(&iri, &["Description", "li"], "an attribute", name)?;
                self.properties.push((iri, value));
            }
        }
        Ok(())
    }

    fn take(&mut self, local: &str) -> Option<Cow<'a, str>> {
        let position = self.syntax.iter().position(|it| it.0 == local)?;
        Some(self.syntax.remove(position).1)
    }

    /// Like [`Self::take`], for an attribute whose value must be an XML name without a colon.
    fn take_name(&mut self, local: &str) -> Result<Option<Cow<'a, str>>> {
        match self.take(local) {
            Some(value) if !is_name(&value) => Err(self.name.at.syntax(format!(
                "`rdf:{local}` must be an XML name, but is {}",
                quoted(&value)
            ))),
            value => Ok(value),
        }
    }

    /// An attribute that the grammar has not asked for does not go with the others.
    fn check_all_used(&self) -> Result<()> {
        match self.syntax.first() {
            Some((local, _)) => self.refuse(&format!("`rdf:{local}`")),
            None => Ok(()),
        }
    }

    /// Like [`Self::check_all_used`], where there may be no property attribute either.
    fn check_bare(&self) -> Result<()> {
        match self.properties.first() {
            Some((property, _)) => self.refuse(&property.to_string()),
            None => self.check_all_used(),
        }
    }

    fn refuse(&self, attribute: &str) -> Result<()> {
        Err(self.name.at.syntax(format!(
            "the attribute {attribute} does not go with the position, the content or the other attributes of <{}>",
            self.name.qualified
        )))
    }
}

fn new_node() -> NamedOrBlankNode {
    BlankNode::default().into()
}

/// The local name of an IRI in RDF's own namespace.
fn rdf_name(iri: &NamedNode) -> Option<&str> {
    iri.as_str().strip_prefix(RDF)
}

/// Fails for the names that belong to the grammar, and for those in `also`.
fn check_not_reserved(iri: &NamedNode, also: &[&str], role: &str, name: Name<'_>) -> Result<()> {
    let mut reserved = SYNTAX_ATTRIBUTES.iter().chain(&RESERVED).chain(also);
    match rdf_name(iri) {
        Some(local) if reserved.any(|it| *it == local) => {
            Err((name.at).syntax(format!("`{}` cannot be {role}", name.qualified)))
        }
        _ => Ok(()),
    }
}

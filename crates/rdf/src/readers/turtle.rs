//! The statements of Turtle and TriG, with RDF 1.2's reifiers and annotations.

use base::fault::{Result, Source};
use oxrdf::vocab::rdf;
use oxrdf::{BlankNode, GraphName, NamedNode, NamedOrBlankNode, Quad, Term, Triple};

use super::Sink;
use super::terms::Base;
use super::turtle_tokens::Scanner;

/// What one level of brackets counts as growth, for the stack that it takes.
const LEVEL: u64 = 512;
const SPARE_STACK: usize = 256 << 10;
const MORE_STACK: usize = 4 << 20;

pub(super) fn read(source: Source<'_>, base: Base, is_trig: bool, sink: Sink<'_>) -> Result<()> {
    let mut parser = Parser {
        tokens: Scanner::new(source, base, sink.budget),
        sink,
        is_trig,
        graph: GraphName::DefaultGraph,
        depth: 0,
    };
    while !parser.tokens.peek().is_empty() {
        if !parser.directive()? {
            parser.block()?;
        }
    }
    Ok(())
}

struct Parser<'a, 's> {
    tokens: Scanner<'a>,
    sink: Sink<'s>,
    is_trig: bool,
    graph: GraphName,
    /// How many brackets are open.
    depth: u64,
}

impl Parser<'_, '_> {
    /// Reads a directive, if one is next. Those that start with `@` end with a dot.
    fn directive(&mut self) -> Result<bool> {
        let tokens = &mut self.tokens;
        let (at, budget) = (tokens.at(), tokens.budget);
        let needs_dot = tokens.is_before("@");
        let mut is_next = |word: &str| match needs_dot {
            true => tokens.eat_word(word),
            false => tokens.eat_word_in_any_case(&word[1..]),
        };
        if is_next("@prefix") {
            let prefix = tokens.prefix();
            let prefix = prefix.ok_or_else(|| tokens.expected("a prefix and a colon"))?;
            tokens.rest.take(prefix.len() + 1);
            let reference = tokens.reference()?;
            let namespace = tokens.base.resolve(&reference, budget, at)?;
            tokens.prefixes.insert(prefix, namespace);
        } else if is_next("@base") {
            let reference = tokens.reference()?;
            tokens.base = tokens.base.changed(&reference, budget, at)?;
        } else if is_next("@version") {
            if tokens.is_before("\"\"\"") || tokens.is_before("'''") {
                return Err(tokens.expected("a version between single quotation marks"));
            }
            tokens.string()?;
        } else {
            return Ok(false);
        }
        if needs_dot {
            tokens.expect(".")?;
        }
        Ok(true)
    }

    // block ::= triples '.' | ('GRAPH'? labelOrSubject)? wrappedGraph
    fn block(&mut self) -> Result<()> {
        let is_graph = self.is_trig && self.tokens.eat_word_in_any_case("graph");
        let node = self.tokens.node()?;
        if is_graph && node.is_none() {
            return Err(self.tokens.expected("the name of a graph"));
        }
        if is_graph || self.is_trig && self.tokens.is_before("{") {
            return self.wrapped_graph(node.map(Into::into).unwrap_or_default());
        }
        self.triples(node)?;
        self.tokens.expect(".")
    }

    // wrappedGraph ::= '{' (triples ('.' triples)* '.'?)? '}'
    fn wrapped_graph(&mut self, name: GraphName) -> Result<()> {
        self.tokens.expect("{")?;
        self.graph = name;
        while !self.tokens.is_before("}") {
            let node = self.tokens.node()?;
            self.triples(node)?;
            if !self.tokens.eat(".") {
                break;
            }
        }
        self.graph = GraphName::DefaultGraph;
        self.tokens.expect("}")
    }

    /// `triples`, given the IRI or blank node that they start with, if they do.
    fn triples(&mut self, node: Option<NamedOrBlankNode>) -> Result<()> {
        let (subject, may_stand_alone) = match node {
            Some(node) => (node, false),
            None if self.tokens.is_before("(") => (self.nested(Self::collection)?, false),
            None if self.tokens.is_before("[") => (self.nested(Self::property_list)?, true),
            None if self.is_before_reified() => (self.nested(Self::reified_triple)?, true),
            None => return Err(self.tokens.expected("a subject or a directive")),
        };
        if may_stand_alone && self.tokens.peek().starts_with(['.', '}']) {
            return Ok(());
        }
        self.predicates(&subject)
    }

    // predicateObjectList ::= verb objectList (';' (verb objectList)?)*
    fn predicates(&mut self, subject: &NamedOrBlankNode) -> Result<()> {
        let predicate = self.tokens.required_verb()?;
        self.objects(subject, &predicate)?;
        while self.tokens.eat(";") {
            if let Some(predicate) = self.tokens.verb()? {
                self.objects(subject, &predicate)?;
            }
        }
        Ok(())
    }

    // objectList ::= object annotation (',' object annotation)*
    fn objects(&mut self, subject: &NamedOrBlankNode, predicate: &NamedNode) -> Result<()> {
        loop {
            let object = self.object()?;
            if self.tokens.is_before("~") || self.tokens.is_before("{|") {
                self.add(subject.clone(), predicate.clone(), object.clone())?;
                self.annotation(&Triple::new(subject.clone(), predicate.clone(), object))?;
            } else {
                self.add(subject.clone(), predicate.clone(), object)?;
            }
            if !self.tokens.eat(",") {
                return Ok(());
            }
        }
    }

    // annotation ::= (reifier | '{|' predicateObjectList '|}')*
    fn annotation(&mut self, triple: &Triple) -> Result<()> {
        while self.tokens.is_before("~") || self.tokens.is_before("{|") {
            // A block is about the reifier just before it, and else about a new one.
            let reifier = self.reifier(triple.clone())?;
            if self.tokens.eat("{|") {
                self.nested(|this| this.predicates(&reifier))?;
                self.tokens.expect("|}")?;
            }
        }
        Ok(())
    }

    // ('~' (iri | BlankNode)?)?
    fn reifier(&mut self, triple: Triple) -> Result<NamedOrBlankNode> {
        let named = match self.tokens.eat("~") {
            true => self.tokens.node()?,
            false => None,
        };
        let reifier = named.unwrap_or_else(|| BlankNode::default().into());
        self.add(reifier.clone(), rdf::REIFIES, triple)?;
        Ok(reifier)
    }

    fn object(&mut self) -> Result<Term> {
        if let Some(node) = self.tokens.node()? {
            Ok(node.into())
        } else if self.tokens.is_before("(") {
            self.nested(Self::collection).map(Into::into)
        } else if self.tokens.is_before("[") {
            self.nested(Self::property_list).map(Into::into)
        } else {
            self.term_or_reified()
        }
    }

    fn term_or_reified(&mut self) -> Result<Term> {
        match self.is_before_reified() {
            true => self.nested(Self::reified_triple).map(Into::into),
            false => self.tokens.term(0),
        }
    }

    fn is_before_reified(&mut self) -> bool {
        self.tokens.is_before("<<") && !self.tokens.is_before("<<(")
    }

    // reifiedTriple ::= '<<' rtSubject verb rtObject reifier? '>>'
    fn reified_triple(&mut self) -> Result<NamedOrBlankNode> {
        self.tokens.expect("<<")?;
        let subject = match self.tokens.node()? {
            Some(node) => node,
            None if self.is_before_reified() => self.nested(Self::reified_triple)?,
            None => return Err(self.tokens.expected("a subject")),
        };
        let predicate = self.tokens.required_verb()?;
        let object = self.term_or_reified()?;
        let reifier = self.reifier(Triple::new(subject, predicate, object))?;
        self.tokens.expect(">>")?;
        Ok(reifier)
    }

    // blankNodePropertyList ::= '[' predicateObjectList ']'
    fn property_list(&mut self) -> Result<NamedOrBlankNode> {
        self.tokens.expect("[")?;
        let node = BlankNode::default().into();
        self.predicates(&node)?;
        self.tokens.expect("]")?;
        Ok(node)
    }

    // collection ::= '(' object* ')'
    fn collection(&mut self) -> Result<NamedOrBlankNode> {
        self.tokens.expect("(")?;
        if self.tokens.eat(")") {
            return Ok(rdf::NIL.into());
        }
        let head = BlankNode::default();
        let mut cell = head.clone();
        loop {
            let item = self.object()?;
            self.add(cell.clone(), rdf::FIRST, item)?;
            if self.tokens.eat(")") {
                self.add(cell, rdf::REST, rdf::NIL)?;
                return Ok(head.into());
            }
            let next = BlankNode::default();
            self.add(cell, rdf::REST, next.clone())?;
            cell = next;
        }
    }

    /// Reads what is inside brackets. A serializer nests a chain of blank nodes as deep as it is
    /// long, so the stack grows as needed, and only the limit on growth bounds it.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let (budget, at) = (self.sink.budget, self.tokens.at());
        budget.foresee(self.depth * LEVEL, "nested brackets grow", at)?;
        let inside = stacker::maybe_grow(SPARE_STACK, MORE_STACK, || read(self));
        self.depth -= 1;
        inside
    }

    fn add(
        &mut self,
        subject: impl Into<NamedOrBlankNode>,
        predicate: impl Into<NamedNode>,
        object: impl Into<Term>,
    ) -> Result<()> {
        let quad = Quad::new(subject, predicate, object, self.graph.clone());
        self.sink.add(quad, self.tokens.rest.start)
    }
}

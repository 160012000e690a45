//! From tokens to elements and text: entities are expanded, and names given their namespaces.

use std::borrow::Cow;

use foldhash::HashSet;

use super::dialect::{Forgive, Lapse};
use super::dtd::Dtd;
use super::lexical::{self, Malformed, Reference};
use super::namespaces::{Namespace, Namespaces};
use super::tokens::{Batch, Token, TokenKind, Tokenizer};
use crate::chars::surrogate_pair_message;
use crate::fault::Source;
use crate::fault::{Fault, Position, Result};
use crate::limits::Budget;

pub struct Cursor<'a> {
    /// The element that started last.
    pub element: Name<'a>,
    /// Its attributes, namespace declarations among them.
    pub attributes: Vec<Attribute<'a>>,
    pub namespaces: Namespaces<'a>,
    /// The names of the open elements.
    pub(super) open: Vec<&'a str>,
    /// The `xml:` attributes of the open elements, with their depths.
    pub(super) inherited: Vec<(usize, Attribute<'a>)>,
    pub(super) model: super::content::Model<'a>,
    /// The comments and processing instructions that were passed, while they are wanted.
    pub(super) asides: Option<Vec<Cow<'a, str>>>,
    pub budget: &'a Budget,
    document: Source<'a>,
    dtd: &'a Dtd,
    forgive: Forgive<'a>,
    next_batch: &'a mut dyn FnMut() -> Option<Batch<'a>>,
    /// What is left of the current batch.
    batch: Rest<'a>,
    /// The entities being expanded, outermost first.
    entities: Vec<Expansion<'a>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Name<'a> {
    pub at: Position,
    /// The name as it is written, with any prefix.
    pub qualified: &'a str,
    pub local: &'a str,
    pub namespace: Namespace,
}

#[derive(Clone, Debug)]
pub struct Attribute<'a> {
    pub name: Name<'a>,
    pub value: Cow<'a, str>,
}

pub enum Event<'a> {
    /// See [`Cursor::element`].
    Start,
    Text(Position, Cow<'a, str>),
    End(Position, &'a str),
}

#[derive(Default)]
struct Rest<'a> {
    tokens: std::vec::IntoIter<Token<'a>>,
    error: Option<Malformed<'a>>,
}

struct Expansion<'a> {
    name: &'a str,
    /// Faults are reported at the outermost reference, since the entity's text has no place of its
    /// own in the document.
    at: Position,
    tokenizer: Tokenizer<'a>,
    interrupted: Rest<'a>,
}

impl<'a> Name<'a> {
    #[inline]
    pub(super) fn prefix(&self) -> &'a str {
        &self.qualified[..(self.qualified.len() - self.local.len()).saturating_sub(1)]
    }
}

impl<'a> Cursor<'a> {
    pub(super) fn at_root(
        document: Source<'a>,
        dtd: &'a Dtd,
        forgive: Forgive<'a>,
        budget: &'a Budget,
        next_batch: &'a mut dyn FnMut() -> Option<Batch<'a>>,
    ) -> Result<Self> {
        let mut cursor = Self {
            element: Name::default(),
            attributes: Vec::new(),
            namespaces: Namespaces::new(),
            open: Vec::new(),
            inherited: Vec::new(),
            model: Default::default(),
            asides: None,
            budget,
            document,
            dtd,
            forgive,
            next_batch,
            batch: Rest::default(),
            entities: Vec::new(),
        };
        let token = cursor.token()?;
        if !matches!(token.kind, TokenKind::Attribute | TokenKind::Start) {
            return Err(cursor
                .position_of(token.text)
                .syntax("expected the root element"));
        }
        cursor.start(token)?;
        Ok(cursor)
    }

    /// How many elements are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The next event inside the root element, or its end.
    #[allow(clippy::should_implement_trait, reason = "it can fail, and has no end")]
    pub fn next(&mut self) -> Result<Event<'a>> {
        self.event::<true>()
    }

    #[inline(always)]
    pub(super) fn event<const WITH_SPACE: bool>(&mut self) -> Result<Event<'a>> {
        loop {
            let token = self.token()?;
            match token.kind {
                TokenKind::Space if !WITH_SPACE => {}
                TokenKind::Space | TokenKind::Text | TokenKind::CData => {
                    return Ok(Event::Text(
                        self.position_of(token.text),
                        self.with_line_feeds(token.text),
                    ));
                }
                TokenKind::End => {
                    let depth = self.open.len();
                    self.namespaces.leave(depth);
                    while self
                        .inherited
                        .pop_if(|inherited| inherited.0 == depth)
                        .is_some()
                    {}
                    self.open.pop();
                    return Ok(Event::End(self.position_of(token.text), token.text));
                }
                TokenKind::Reference => {
                    if let Some(text) = self.reference(token.text)? {
                        return Ok(Event::Text(self.position_of(token.text), text));
                    }
                }
                TokenKind::Aside => self.note_aside(token.text),
                TokenKind::Eof => match self.entities.pop() {
                    Some(expansion) => self.batch = expansion.interrupted,
                    None => {
                        return Err(self
                            .position_of(token.text)
                            .syntax("the document ends too soon"));
                    }
                },
                TokenKind::Attribute
                | TokenKind::PlainValue
                | TokenKind::Value
                | TokenKind::Start => {
                    return self.start(token).map(|()| Event::Start);
                }
            }
        }
    }

    #[cold]
    fn note_aside(&mut self, text: &'a str) {
        let text = self.with_line_feeds(text);
        if let Some(asides) = &mut self.asides {
            asides.push(text);
        }
    }

    /// Only white space, comments and processing instructions may follow the root element.
    pub(super) fn finish(&mut self) -> Result<()> {
        loop {
            let token = self.token()?;
            let found = match token.kind {
                TokenKind::Space | TokenKind::Aside => continue,
                TokenKind::Eof => return Ok(()),
                TokenKind::Attribute | TokenKind::Start => "another element",
                _ => "text",
            };
            let at = self.position_of(lexical::skip_space(token.text));
            return Err(at.syntax(format!("{found} follows the end of the root element")));
        }
    }

    #[inline(always)]
    fn start(&mut self, mut token: Token<'a>) -> Result<()> {
        self.attributes.clear();
        while token.kind == TokenKind::Attribute {
            let (name, value) = (self.name(token), self.token()?);
            let value = match value.kind {
                TokenKind::PlainValue => Cow::Borrowed(value.text),
                _ => Cow::Owned(self.normalized(value.text, name.at)?),
            };
            self.attributes.push(Attribute { name, value });
            token = self.token()?;
        }
        self.element = self.name(token);
        self.open.push(token.text);
        (self.budget.limits).check_depth(self.open.len(), "elements", self.element.at)?;
        if !self.dtd.attributes.is_empty() {
            self.apply_attribute_rules()?;
        }
        // Nearly every element has at most one attribute, and that one in no namespace.
        match &self.attributes[..] {
            [] => {}
            [Attribute { name, .. }]
                if name.local.len() == name.qualified.len() && name.local != "xmlns" => {}
            _ => self.resolve_attributes()?,
        }
        self.element.namespace = self
            .namespaces
            .of_name(self.element.prefix(), self.element.at)?;
        Ok(())
    }

    #[cold]
    fn normalized(&self, value: &'a str, at: Position) -> Result<String> {
        let value = self.with_line_feeds(value);
        (self.dtd).attribute_value(&value, self.forgive, self.budget, at)
    }

    #[cold]
    fn apply_attribute_rules(&mut self) -> Result<()> {
        let Some(rules) = self.dtd.attributes.get(self.element.qualified) else {
            return Ok(());
        };
        let at = self.element.at;
        let given: HashSet<_> = self
            .attributes
            .iter()
            .map(|attribute| attribute.name.qualified)
            .collect();
        for (qualified, rule) in rules
            .iter()
            .filter(|(name, _)| !given.contains(name.as_str()))
        {
            let size = rule
                .default
                .as_ref()
                .map_or(0, |value| qualified.len() + value.len());
            self.budget.spend(1 + size, "default attributes grow", at)?;
            self.attributes.extend(rule.default.as_deref().map(|value| {
                let local = qualified.rsplit(':').next().unwrap_or(qualified);
                let name = Name {
                    at,
                    qualified,
                    local,
                    namespace: Namespace::NONE,
                };
                Attribute {
                    name,
                    value: value.into(),
                }
            }));
        }
        for Attribute { name, value } in &mut self.attributes {
            if rules.get(name.qualified).is_some_and(|rule| !rule.is_text) {
                let tokens: Vec<_> = value.split(' ').filter(|token| !token.is_empty()).collect();
                *value = tokens.join(" ").into();
            }
        }
        Ok(())
    }

    fn resolve_attributes(&mut self) -> Result<()> {
        let depth = self.open.len();
        for Attribute { name, value } in &mut self.attributes {
            if name.qualified == "xmlns" || name.prefix() == "xmlns" {
                name.namespace = Namespace::XMLNS;
                self.namespaces
                    .declare(declared_prefix(name), value, depth, name.at)?;
            }
        }
        for attribute in &mut self.attributes {
            let name = &mut attribute.name;
            if name.namespace != Namespace::XMLNS && !name.prefix().is_empty() {
                name.namespace = self.namespaces.of_name(name.prefix(), name.at)?;
            }
            if name.namespace == Namespace::XML {
                self.inherited.push((depth, attribute.clone()));
            }
        }
        let key = |attribute: &Attribute<'a>| (attribute.name.namespace, attribute.name.local);
        self.attributes.sort_by_key(key);
        match self
            .attributes
            .array_windows()
            .find(|[a, b]| key(a) == key(b))
        {
            Some([_, Attribute { name, .. }]) => Err(name
                .at
                .syntax(format!("the attribute `{}` is given twice", name.qualified))),
            None => Ok(()),
        }
    }

    /// The text that a reference stands for, unless it is an entity, whose tokens then follow.
    #[inline(never)]
    fn reference(&mut self, name: &'a str) -> Result<Option<Cow<'a, str>>> {
        let name = match lexical::reference(name).or_else(|error| self.surrogates(name, error))? {
            Reference::Character(c) => return Ok(Some(String::from(c).into())),
            Reference::Predefined(text) => return Ok(Some(text.into())),
            Reference::Entity(name) => name,
        };
        let (at, open) = (
            self.position_of(name),
            self.entities.iter().map(|open| open.name),
        );
        let text = self.dtd.expand(name, open, self.budget, at)?;
        self.entities.push(Expansion {
            name,
            at,
            tokenizer: Tokenizer::new(text),
            interrupted: std::mem::take(&mut self.batch),
        });
        Ok(None)
    }

    /// The character that a faulty reference stands for together with the next, if there is one.
    #[cold]
    fn surrogates(&mut self, high: &str, error: Malformed<'_>) -> Result<Reference<'a>> {
        let (at, fault) = (self.position_of(high), self.fault(error));
        let low = self
            .token()
            .ok()
            .filter(|low| low.kind == TokenKind::Reference);
        let c = low
            .and_then(|low| lexical::surrogate_pair(high, low.text))
            .ok_or(fault)?;
        (self.forgive)(Lapse::SurrogatePair, at, &surrogate_pair_message(c))?;
        Ok(Reference::Character(c))
    }

    #[inline(always)]
    fn token(&mut self) -> Result<Token<'a>> {
        match self.batch.tokens.next() {
            Some(token) => Ok(token),
            None => self.token_of_next_batch(),
        }
    }

    #[cold]
    fn token_of_next_batch(&mut self) -> Result<Token<'a>> {
        if let Some(error) = self.batch.error.take() {
            return Err(self.fault(error));
        }
        let batch = match self.entities.last_mut() {
            Some(expansion) => expansion.tokenizer.next(),
            None => (self.next_batch)(),
        };
        let end = self.document.at(self.document.text.len());
        let (tokens, error) = batch.ok_or_else(|| end.syntax("the document ends too soon"))?;
        let tokens = tokens.into_iter();
        self.batch = Rest { tokens, error };
        self.token()
    }

    #[inline(always)]
    fn name(&self, token: Token<'a>) -> Name<'a> {
        Name {
            at: self.position_of(token.text),
            qualified: token.text,
            local: &token.text[token.local as usize..],
            namespace: Namespace::NONE,
        }
    }

    /// Normalises line ends, except in an entity. That was done when it was declared, so a CR that
    /// is left came from a character reference.
    fn with_line_feeds(&self, text: &'a str) -> Cow<'a, str> {
        match self.entities.is_empty() {
            true => lexical::normalize_line_ends(text),
            false => Cow::Borrowed(text),
        }
    }

    #[inline]
    fn position_of(&self, text: &str) -> Position {
        match self.entities.first() {
            Some(expansion) => expansion.at,
            None => self.document.position_of(text),
        }
    }

    fn fault(&self, error: Malformed<'_>) -> Fault {
        let inside = self
            .entities
            .last()
            .map(|entity| format!(", in the entity `&{};`", entity.name));
        (self.position_of(error.at)).syntax(error.message + inside.as_deref().unwrap_or_default())
    }
}

/// The prefix that an `xmlns` attribute binds.
pub(super) fn declared_prefix<'a>(name: &Name<'a>) -> &'a str {
    if name.prefix().is_empty() {
        ""
    } else {
        name.local
    }
}

//! What comes before the content of an LTM document.

use canon::{Identity, Locator};

use super::lexer::{Token, TokenKind};
use super::{GRAMMAR, Parser, Shared, read};
use crate::syntax::document::Document;
use crate::syntax::lenient::Departure;
use crate::syntax::xtm;
use base::decode::check_declared_early;
use base::fault::Result;

impl<'a> Parser<'_, 'a> {
    // file ::= ('@' STRING)? ('#VERSION' STRING)? directive* content
    pub(super) fn directives(&mut self) -> Result<()> {
        let at = self.tokens.current.at;
        if self.tokens.eat(b'@')? {
            if at != self.document.start {
                let message = "the encoding must be the very first thing in the document";
                self.document
                    .tolerate(Departure::LATE_ENCODING, at, message)?;
            }
            let name = self
                .tokens
                .expect(TokenKind::String, "the encoding's name, in quotes")?;
            check_declared_early(name.at.plus(name.text.len()))?;
        }
        if self.tokens.current.text == "#VERSION" {
            self.tokens.bump()?;
            if self.tokens.current.text != "\"1.3\"" {
                return self.tokens.unexpected("the version `\"1.3\"`");
            }
            self.tokens.bump()?;
        }
        let mut reifiers = Vec::new();
        while self.tokens.current.kind == TokenKind::Directive {
            let Token { text, at, .. } = self.tokens.bump()?;
            match text {
                "#TOPICMAP" if self.tokens.eat(b'~')? => {
                    reifiers.push(self.tokens.expect(TokenKind::Id, "the reifier's id")?);
                }
                "#TOPICMAP" => self.map_id()?,
                "#MERGEMAP" => self.merge_map()?,
                "#INCLUDE" => self.include()?,
                "#BASEURI" if self.base.is_none() => self.base_uri()?,
                "#PREFIX" => self.prefix()?,
                "#BASEURI" => return Err(at.syntax("a document can have only one `#BASEURI`")),
                "#VERSION" => return Err(at.syntax("`#VERSION` must be the first directive")),
                _ => {
                    return Err(at.syntax(format!(
                        "`{text}` is not a directive: expected `#TOPICMAP`, `#MERGEMAP`, \
                         `#INCLUDE`, `#BASEURI` or `#PREFIX`"
                    )));
                }
            }
        }
        // Reification uses the base, which is known only once all the directives are read.
        for id in reifiers {
            if self.load.is_in_main_document() {
                let (map, reifier) = (self.load.builder.map(), self.reifier(id)?);
                reifier.attach(map, self.load)?;
            } else {
                let topic = self.topic_by_id(id)?;
                self.load.dropped_reifiers.push(topic);
            }
        }
        Ok(())
    }

    // '#TOPICMAP' ID
    fn map_id(&mut self) -> Result<()> {
        let id = self
            .tokens
            .expect(TokenKind::Id, "the map's id, or `~` and its reifier")?;
        self.document.check_id_start(id.text, id.at)?;
        if self.load.is_in_main_document() {
            let (map, locator) = (
                self.load.builder.map(),
                self.document.locator.with_fragment(id.text),
            );
            self.load.at(id.at).add_item_identifier(map, &locator)?;
        }
        Ok(())
    }

    // '#MERGEMAP' STRING STRING?
    fn merge_map(&mut self) -> Result<()> {
        let (at, target) = (
            self.tokens.current.at,
            self.iri("the IRI of a document, in quotes")?,
        );
        if self.tokens.current.kind != TokenKind::String {
            return self.load.merge(&target, GRAMMAR, at);
        }
        let name = self.tokens.bump()?;
        match name.value(self.document)?.to_ascii_lowercase().as_str() {
            "ltm" => self.load.merge(&target, GRAMMAR, at),
            "xtm" => xtm::merge(self.load, &target, at),
            _ => Err(name.at.reference(format!(
                "{} is not a syntax that can be merged in: expected \"ltm\" or \"xtm\"",
                name.text
            ))),
        }
    }

    // '#INCLUDE' STRING
    fn include(&mut self) -> Result<()> {
        let (at, target) = (
            self.tokens.current.at,
            self.iri("the IRI of a document, in quotes")?,
        );
        // A document that was read for a merged map is read again here, since including it adds
        // item identifiers.
        let inclusion = (self.chain[0].start, target.without_fragment().into_owned());
        if !self.load.state::<Shared>().included.insert(inclusion) {
            return Ok(());
        }
        self.load
            .follow(&target, GRAMMAR.encoding, at, |load, document| {
                read(load, [&self.chain[..], &[document]].concat())
            })
    }

    // '#BASEURI' STRING
    fn base_uri(&mut self) -> Result<()> {
        let (at, iri) = (
            self.tokens.current.at,
            self.string("the base IRI, in quotes")?,
        );
        self.base = Some(self.document.absolute(iri, at)?);
        Ok(())
    }

    // '#PREFIX' ID ('@' | '%') STRING
    fn prefix(&mut self) -> Result<()> {
        let name = self.tokens.expect(TokenKind::Id, "the prefix's name")?;
        self.document.check_id_start(name.text, name.at)?;
        let identity = match self.tokens.current.kind {
            TokenKind::Mark(b'@') => Identity::SubjectIdentifier,
            TokenKind::Mark(b'%') => Identity::SubjectLocator,
            _ => return self.tokens.unexpected("`@` or `%`"),
        };
        self.tokens.bump()?;
        let iri: Locator<'a> =
            self.iri_by("the prefix's IRI, in quotes", Document::resolve_prefix)?;
        match self.prefixes.insert(name.text, (identity, iri)) {
            None => Ok(()),
            Some(_) => {
                Err((name.at).reference(format!("the prefix `{}` is already declared", name.text)))
            }
        }
    }
}

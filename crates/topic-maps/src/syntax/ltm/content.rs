//! The topics, associations and occurrences of an LTM document.

use canon::{Identity, ItemId, Locator, TopicId, xsd};

use super::lexer::{Token, TokenKind};
use super::{Parser, Shared};
use crate::syntax::load::Load;
use crate::syntax::xtm::core;
use base::fault::{Position, Result};

pub(super) struct Association {
    at: Position,
    r#type: TopicId,
    pub(super) roles: Vec<Role>,
    scope: Vec<TopicId>,
    reifier: Option<Reifier>,
}

pub(super) struct Role {
    pub(super) r#type: Option<TopicId>,
    pub(super) player: TopicId,
    reifier: Option<Reifier>,
}

/// LTM reifies as XTM 1.0 did, through a locator that both sides keep.
pub(super) struct Reifier {
    at: Position,
    topic: TopicId,
    link: Locator<'static>,
}

/// Where a list of themes stands.
#[derive(Clone, Copy, PartialEq)]
enum Themes {
    InTopic,
    /// A reference with `(` after it starts the next association.
    AtTopLevel,
}

impl<'a> Parser<'_, 'a> {
    // content ::= (topic | association | occurrence)*
    pub(super) fn content(&mut self) -> Result<()> {
        loop {
            let Token { kind, text, at } = self.tokens.current;
            match kind {
                TokenKind::End => return Ok(()),
                TokenKind::Mark(b'[') => self.topic().map(drop)?,
                TokenKind::Mark(b'{') => self.occurrence()?,
                TokenKind::Id | TokenKind::PrefixedName => self.association()?,
                TokenKind::Directive => {
                    return Err(at.syntax(format!(
                        "`{text}` stands after content: directives come first"
                    )));
                }
                TokenKind::Mark(b'@') => {
                    return Err(at.syntax(
                        "`@` and an encoding must be the very first thing in the document",
                    ));
                }
                _ => {
                    return self
                        .tokens
                        .unexpected("a topic, an association or an occurrence");
                }
            }
        }
    }

    // topic ::= '[' topic-ref (':' topic-ref+)? name* ('%' STRING)? ('@' STRING)* ']'
    fn topic(&mut self) -> Result<TopicId> {
        self.tokens.bump()?;
        let topic = self.topic_ref("the topic's id")?;
        let mut expected = "`:`, `=`, `%`, `@` or `]`";
        let mut has_type = self.tokens.eat(b':')?;
        while has_type {
            let r#type = self.topic_ref("the topic's type")?;
            self.load.builder.type_instance(r#type, topic)?;
            (has_type, expected) = (self.tokens.is_at_ref(), "`=`, `%`, `@` or `]`");
        }
        while self.tokens.eat(b'=')? {
            self.name(topic)?;
            expected = "`=`, `%`, `@` or `]`";
        }
        let mut identity = match self.tokens.is_at(b'%') {
            true => Identity::SubjectLocator,
            false => Identity::SubjectIdentifier,
        };
        while self.tokens.eat(if identity == Identity::SubjectLocator {
            b'%'
        } else {
            b'@'
        })? {
            let (at, locator) = (self.tokens.current.at, self.iri("an IRI, in quotes")?);
            self.load.identify(topic, identity, &locator, at)?;
            (identity, expected) = (Identity::SubjectIdentifier, "`@` or `]`");
        }
        self.tokens.expect(TokenKind::Mark(b']'), expected)?;
        Ok(topic)
    }

    // name    ::= '=' STRING (';' STRING (';' STRING)? | ';' ';' STRING)? scope? reifier? variant*
    // variant ::= '(' STRING scope reifier? ')'
    fn name(&mut self, topic: TopicId) -> Result<()> {
        let value = self.string("the name, in quotes")?;
        let mut forms = Vec::new();
        if self.tokens.eat(b';')? {
            if !self.tokens.is_at(b';') {
                let at = self.tokens.current.at;
                forms.push((at, self.string("the sort name or `;`")?, &*core::SORT));
            }
            if self.tokens.eat(b';')? {
                let at = self.tokens.current.at;
                forms.push((at, self.string("the display name")?, &*core::DISPLAY));
            }
        }
        let scope = self.opt_scope(Themes::InTopic)?;
        let name = self.load.builder.name(topic, None, &value, &scope)?;
        self.opt_reify(name.into())?;
        for (at, value, theme) in forms {
            let theme = self.load.topic(Identity::SubjectIdentifier, theme, at)?;
            self.load
                .variant(name, (&value, &xsd::STRING), &[theme], at)?;
        }
        while self.tokens.eat(b'(')? {
            let (at, value) = (
                self.tokens.current.at,
                self.string("the variant, in quotes")?,
            );
            if !self.tokens.is_at(b'/') {
                return self.tokens.unexpected("`/` and the variant's scope");
            }
            let themes = self.opt_scope(Themes::InTopic)?;
            let variant = self
                .load
                .variant(name, (&value, &xsd::STRING), &themes, at)?;
            self.opt_reify(variant)?;
            self.tokens.expect(TokenKind::Mark(b')'), "`)`")?;
        }
        Ok(())
    }

    // occurrence ::= '{' topic-ref ',' topic-ref ',' (STRING | DATA) '}' scope? reifier?
    fn occurrence(&mut self) -> Result<()> {
        self.tokens.bump()?;
        let topic = self.topic_ref("the occurrence's topic")?;
        self.tokens.expect(TokenKind::Mark(b','), "`,`")?;
        let r#type = self.topic_ref("the occurrence's type")?;
        self.tokens.expect(TokenKind::Mark(b','), "`,`")?;
        let (value, datatype) = match self.tokens.current.kind {
            TokenKind::Data => (self.tokens.bump()?.value(self.document)?, &xsd::STRING),
            _ => {
                let iri = self.iri("an IRI in quotes, or data in `[[` and `]]`")?;
                (iri.into_text(), &xsd::ANY_URI)
            }
        };
        self.tokens.expect(TokenKind::Mark(b'}'), "`}`")?;
        let scope = self.opt_scope(Themes::AtTopLevel)?;
        let occurrence = self
            .load
            .builder
            .occurrence(topic, r#type, &value, datatype, &scope)?;
        self.opt_reify(occurrence)
    }

    // association ::= topic-ref '(' role (',' role)* ')' scope? reifier?
    fn association(&mut self) -> Result<()> {
        let (at, r#type) = (
            self.tokens.current.at,
            self.topic_ref("the association's type")?,
        );
        self.tokens
            .expect(TokenKind::Mark(b'('), "`(` and the association's roles")?;
        let mut roles = Vec::with_capacity(2);
        while roles.is_empty() || self.tokens.eat(b',')? {
            roles.push(self.role()?);
        }
        self.tokens.expect(TokenKind::Mark(b')'), "`,` or `)`")?;
        let association = Association {
            at,
            r#type,
            roles,
            scope: self.opt_scope(Themes::AtTopLevel)?,
            reifier: self.opt_reifier()?,
        };
        if association.roles.iter().any(|role| role.r#type.is_none()) {
            self.load.state::<Shared>().postponed.push(association);
            return Ok(());
        }
        association.add(self.load)
    }

    // role ::= (topic | topic-ref) (':' topic-ref)? reifier?
    fn role(&mut self) -> Result<Role> {
        let player = match self.tokens.is_at(b'[') {
            true => self.topic()?,
            false => self.topic_ref("a role's player")?,
        };
        let r#type = match self.tokens.eat(b':')? {
            true => Some(self.topic_ref("the role's type")?),
            false => None,
        };
        let reifier = self.opt_reifier()?;
        Ok(Role {
            r#type,
            player,
            reifier,
        })
    }

    // scope ::= '/' topic-ref+
    fn opt_scope(&mut self, place: Themes) -> Result<Vec<TopicId>> {
        let mut themes = Vec::new();
        let mut has_theme = self.tokens.eat(b'/')?;
        while has_theme {
            themes.push(self.topic_ref("a theme")?);
            has_theme = self.tokens.is_at_ref()
                && (place == Themes::InTopic || !self.tokens.is_before(b'(')?);
        }
        Ok(themes)
    }

    fn opt_reify(&mut self, item: ItemId) -> Result<()> {
        (self.opt_reifier()?).map_or(Ok(()), |reifier| reifier.attach(item, self.load))
    }

    // reifier ::= '~' ID
    fn opt_reifier(&mut self) -> Result<Option<Reifier>> {
        if !self.tokens.eat(b'~')? {
            return Ok(None);
        }
        let id = self.tokens.expect(TokenKind::Id, "the reifier's id")?;
        self.reifier(id).map(Some)
    }

    pub(super) fn reifier(&mut self, id: Token<'a>) -> Result<Reifier> {
        let base = self.base.as_ref().unwrap_or(&self.document.locator);
        let link = base.with_fragment(&format!("--reified--{}", id.text));
        let topic = self.topic_by_id(id)?;
        self.load
            .identify(topic, Identity::SubjectIdentifier, &link, id.at)?;
        Ok(Reifier {
            at: id.at,
            topic,
            link,
        })
    }
}

impl Reifier {
    pub(super) fn attach(self, item: ItemId, load: &mut Load<'_>) -> Result<()> {
        load.at(self.at).reify(item, self.topic)?;
        Ok(load.builder.add_item_identifier(item, &self.link)?)
    }
}

impl Association {
    /// A role that still has no type gets Ontopia's placeholder.
    pub(super) fn add(self, load: &mut Load<'_>) -> Result<()> {
        let association = load.at(self.at).association(self.r#type, &self.scope)?;
        for Role {
            r#type,
            player,
            reifier,
        } in self.roles
        {
            let r#type = r#type.map_or_else(|| core::null_topic(&mut load.builder), Ok)?;
            let role = load.builder.role(association, r#type, player)?;
            reifier.map_or(Ok(()), |reifier| reifier.attach(role, load))?;
        }
        (self.reifier).map_or(Ok(()), |reifier| reifier.attach(association.into(), load))
    }
}

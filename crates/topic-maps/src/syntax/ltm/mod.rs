//! The reader of LTM 1.3, the Linear Topic Map notation.

mod content;
mod directives;
mod lexer;
mod untyped_roles;

use std::borrow::Cow;

use canon::{Identity, Locator, TopicId};
use foldhash::{HashMap, HashSet};

use self::lexer::{Token, TokenKind, Tokens, next_token};
pub(super) use self::untyped_roles::type_roles;
use super::document::Document;
use super::load::{Grammar, Load};
use base::chars::split_prefix;
use base::decode::Rules;
use base::fault::{Position, Result, Source};

pub(super) const GRAMMAR: Grammar = Grammar {
    encoding: Rules {
        default: "ISO-8859-1",
        allows_utf16: false,
        declared: declared_encoding,
    },
    read: |load, document| read(load, vec![document]),
};

/// What the LTM documents of one reading share.
#[derive(Default)]
struct Shared {
    /// The included documents, each with the start of the outermost document that includes it.
    included: HashSet<(Position, Locator<'static>)>,
    /// The associations that have an untyped role, whose type is not known until everything is
    /// read.
    postponed: Vec<content::Association>,
}

struct Parser<'p, 'a> {
    load: &'p mut Load<'a>,
    document: &'a Document<'a>,
    /// The documents from the outermost to this one, each including the next.
    chain: Vec<&'a Document<'a>>,
    tokens: Tokens<'a>,
    base: Option<Locator<'a>>,
    prefixes: HashMap<&'a str, (Identity, Locator<'a>)>,
    ids: HashMap<&'a str, TopicId>,
    /// A buffer for expanding prefixed names, reused to save allocations.
    expanded: String,
}

fn declared_encoding(head: &str) -> Option<String> {
    let mut rest = Source {
        text: head,
        start: Position::default(),
    };
    next_token(&mut rest)
        .ok()
        .filter(|first| first.text == "@")?;
    let name = next_token(&mut rest).ok()?;
    (name.kind == TokenKind::String).then(|| name.text.trim_matches('"').to_owned())
}

fn read<'a>(load: &mut Load<'a>, chain: Vec<&'a Document<'a>>) -> Result<()> {
    let document = chain[chain.len() - 1];
    let mut parser = Parser {
        load,
        document,
        chain,
        tokens: Tokens::new(document.source())?,
        base: None,
        prefixes: HashMap::default(),
        ids: HashMap::default(),
        expanded: String::new(),
    };
    parser.directives()?;
    parser.content()
}

impl<'a> Parser<'_, 'a> {
    // topic-ref ::= ID | PREFIXED_NAME
    fn topic_ref(&mut self, expected: &str) -> Result<TopicId> {
        if self.tokens.current.kind != TokenKind::PrefixedName {
            let id = self.tokens.expect(TokenKind::Id, expected)?;
            return self.topic_by_id(id);
        }
        let Token { text, at, .. } = self.tokens.bump()?;
        let (prefix, local) = split_prefix(text);
        self.document.check_id_start(local, at)?;
        let (identity, iri) = self.prefixes.get(prefix).ok_or_else(|| {
            at.reference(format!("the prefix `{prefix}` is not declared"))
                .with_help("declare it with `#PREFIX`, or put a space after the colon")
        })?;
        self.expanded.clear();
        self.expanded.extend([iri.as_str(), local]);
        let locator = Locator::new(&self.expanded).map_err(|error| at.syntax(error.to_string()))?;
        self.load.topic(*identity, &locator, at)
    }

    fn topic_by_id(&mut self, id: Token<'a>) -> Result<TopicId> {
        if let Some(&topic) = self.ids.get(id.text) {
            return Ok(topic);
        }
        self.document.check_id_start(id.text, id.at)?;
        let topic = self.load.topic_by_id(&self.chain, id.text, id.at)?;
        self.ids.insert(id.text, topic);
        Ok(topic)
    }

    fn string(&mut self, expected: &str) -> Result<Cow<'a, str>> {
        self.tokens
            .expect(TokenKind::String, expected)?
            .value(self.document)
    }

    fn iri(&mut self, expected: &str) -> Result<Locator<'a>> {
        self.iri_by(expected, Document::resolve_against)
    }

    /// A bare fragment belongs to the file, whatever the `#BASEURI`.
    fn iri_by(
        &mut self,
        expected: &str,
        resolve: impl Fn(&Document<'a>, &Locator<'a>, Cow<'a, str>, Position) -> Result<Locator<'a>>,
    ) -> Result<Locator<'a>> {
        let (at, reference) = (self.tokens.current.at, self.string(expected)?);
        let base = self.base.as_ref().filter(|_| !reference.starts_with('#'));
        let base = base.unwrap_or(&self.document.locator);
        let locator = resolve(self.document, base, reference, at)?;
        self.load.budget.spend_on_locator(locator.as_str(), at)?;
        Ok(locator)
    }
}

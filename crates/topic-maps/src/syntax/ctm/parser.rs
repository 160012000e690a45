//! The grammar of CTM. Statements are parsed one at a time, and prefixes resolved on the way.

use std::borrow::Cow;

use canon::{Identity, Locator, numbers, xsd};
use foldhash::HashMap;

use super::lexer::{Token, TokenKind, next_token};
use super::tree::{Call, Clause, Fact, Form, Role, Statement, Tail, Template, Term};
use crate::syntax::document::Document;
use crate::syntax::lenient::Departure;
use base::chars::split_prefix;
use base::decode::check_declared_early;
use base::fault::{Fault, Position, Result, Source};
use base::limits::{Budget, Limits};

/// The datatype of `*`.
const CTM_INTEGER: &str = "http://psi.topicmaps.org/iso13250/ctm-integer";

pub(super) struct Parser<'a> {
    document: &'a Document<'a>,
    /// The parser has its own budget, so that it can run on another thread.
    budget: Budget,
    rest: Source<'a>,
    token: Token<'a>,
    prefixes: HashMap<&'a str, Locator<'a>>,
    /// The positions of the parameters, while a template is being parsed.
    parameters: Option<HashMap<&'a str, usize>>,
    /// Whether the map's reifier may still come, because only directives have been seen so far.
    may_reify: bool,
    depth: usize,
}

impl<'a> Parser<'a> {
    // file ::= ('%encoding' STRING)? ('%version' '1.0')? statement*
    pub(super) fn new(document: &'a Document<'a>, limits: Limits) -> Result<Self> {
        let budget = Budget::new(limits);
        budget.earn(document.text.len());
        let mut rest = document.source();
        let mut p = Self {
            document,
            budget,
            token: next_token(&mut rest)?,
            rest,
            prefixes: HashMap::default(),
            parameters: None,
            may_reify: true,
            depth: 0,
        };
        let at = p.token.at;
        if p.eat_word("%encoding")? {
            if at != document.start {
                let message = "`%encoding` must be the very first thing in the document";
                document.tolerate(Departure::LATE_ENCODING, at, message)?;
            }
            let name = p.expect(TokenKind::String, "the encoding's name, in quotes")?;
            check_declared_early(name.at.plus(name.text.len()))?;
        }
        if p.eat_word("%version")? && !p.eat_word("1.0")? {
            return Err(p.expected("the version `1.0`"));
        }
        Ok(p)
    }

    // statement ::= directive | reifier | template | clause
    pub(super) fn statement(&mut self) -> Result<Option<Statement<'a>>> {
        while self.eat_word("%prefix")? {
            self.prefix()?;
        }
        let statement = match self.token.kind {
            TokenKind::End => return Ok(None),
            TokenKind::Directive => return self.directive().map(Some),
            TokenKind::Mark(b'~') if self.may_reify => {
                self.bump()?;
                Statement::Reifier(self.topic_ref()?)
            }
            TokenKind::Mark(b'~') => {
                let message = "the map's reifier must come before all but the directives";
                return Err(self.token.at.syntax(message));
            }
            TokenKind::Keyword if self.token.text == "def" => Statement::Template(self.template()?),
            _ => Statement::Clause(self.clause("a topic, association, template or directive")?),
        };
        self.may_reify = false;
        Ok(Some(statement))
    }

    // directive ::= '%include' iri | '%mergemap' iri iri
    fn directive(&mut self) -> Result<Statement<'a>> {
        let directive = self.bump()?;
        let at = self.token.at;
        let complaint = match directive.text {
            "%include" => return Ok(Statement::Include(at, self.iri("the IRI of a document")?)),
            "%mergemap" => {
                let target = self.iri("the IRI of a document")?;
                let syntax = (self.token.at, self.iri("the IRI of the document's syntax")?);
                return Ok(Statement::MergeMap { at, target, syntax });
            }
            "%encoding" => "must be the very first thing in the document",
            "%version" => "must come before everything but `%encoding`",
            _ => "is not a directive: expected `%prefix`, `%include` or `%mergemap`",
        };
        Err(directive
            .at
            .syntax(format!("`{}` {complaint}", directive.text)))
    }

    // prefix ::= '%prefix' NAME (BARE_IRI | WRAPPED_IRI)
    fn prefix(&mut self) -> Result<()> {
        // `isa:x` is no keyword, so `isa` can be a prefix.
        let name = match self.token.kind {
            TokenKind::Keyword => self.bump()?,
            _ => self.expect(TokenKind::Name, "the prefix's name")?,
        };
        if self.token.kind == TokenKind::QName {
            return Err(self.expected("an IRI that is not abbreviated"));
        }
        let iri = self.iri_by("the prefix's IRI", Document::resolve_prefix)?;
        let bound = self
            .prefixes
            .entry(name.text)
            .or_insert_with(|| iri.clone());
        if *bound != iri {
            let message = format!("the prefix `{}` is already bound to <{bound}>", name.text);
            return Err(name.at.reference(message));
        }
        Ok(())
    }

    // template ::= 'def' NAME '(' (VARIABLE (',' VARIABLE)*)? ')' clause* 'end'
    fn template(&mut self) -> Result<Template<'a>> {
        self.bump()?;
        let name = self.expect(TokenKind::Name, "the template's name")?;
        self.expect(TokenKind::Mark(b'('), "`(`")?;
        let mut parameters = HashMap::default();
        while !self.eat(b')')? {
            if !parameters.is_empty() {
                self.expect(TokenKind::Mark(b','), "`,` or `)`")?;
            }
            let variable = self.expect(TokenKind::Variable, "a parameter such as `$x`")?;
            if parameters.insert(variable.text, parameters.len()).is_some() {
                let message = format!("the parameter `{}` is repeated", variable.text);
                return Err(variable.at.reference(message));
            }
        }
        let (arity, mut body) = (parameters.len(), Vec::new());
        self.parameters = Some(parameters);
        while !self.eat_word("end")? {
            body.push(self.clause("a topic, an association, a call or `end`")?);
        }
        self.parameters = None;
        Ok(Template {
            at: name.at,
            name: name.text,
            arity,
            body,
        })
    }

    // clause ::= identity facts? '.' | association | call
    fn clause(&mut self, expected: &str) -> Result<Clause<'a>> {
        let first = self.required_topic_ref(expected)?;
        if self.eat(b'(')? {
            return self.association_or_call(first);
        }
        if matches!(first.form, Form::Embedded(_)) {
            return Err(first.at.syntax("an embedded topic cannot stand alone"));
        }
        let facts = match self.eat(b'.')? {
            true => Vec::new(),
            false => self.facts(b'.')?,
        };
        Ok(Clause::Topic(first, facts))
    }

    // association ::= topic-ref '(' role (',' role)* ')' tail
    // role        ::= topic-ref ':' topic-ref reifier?
    fn association_or_call(&mut self, r#type: Term<'a>) -> Result<Clause<'a>> {
        let mut role_type = self.opt_topic_ref()?;
        // An association and a call start alike. Only an association has a colon after its first
        // reference.
        if let Form::Id(name) = r#type.form
            && self.token.kind != TokenKind::Mark(b':')
        {
            return Ok(Clause::Call(Call {
                at: r#type.at,
                name,
                arguments: self.arguments(role_type)?,
            }));
        }
        let mut roles = Vec::with_capacity(2);
        loop {
            let r#type = role_type.ok_or_else(|| self.expected("a role's type"))?;
            self.expect(TokenKind::Mark(b':'), "`:` and the role's player")?;
            roles.push(Role {
                r#type,
                player: self.topic_ref()?,
                reifier: self.opt_reifier()?,
            });
            if !self.eat(b',')? {
                break;
            }
            role_type = self.opt_topic_ref()?;
        }
        self.expect(TokenKind::Mark(b')'), "`,` or `)`")?;
        Ok(Clause::Association {
            r#type,
            roles,
            tail: self.tail()?,
        })
    }

    // call     ::= NAME '(' (argument (',' argument)*)? ')'
    // argument ::= topic-ref | value
    fn arguments(&mut self, first: Option<Term<'a>>) -> Result<Vec<Term<'a>>> {
        let mut arguments = Vec::from_iter(first);
        while !self.eat(b')')? {
            if !arguments.is_empty() {
                self.expect(TokenKind::Mark(b','), "`,` or `)`")?;
            }
            arguments.push(match self.opt_topic_ref()? {
                Some(reference) => reference,
                None => self.value("a topic or a value")?,
            });
        }
        Ok(arguments)
    }

    // facts ::= fact (';' fact)* ';'?
    fn facts(&mut self, close: u8) -> Result<Vec<Fact<'a>>> {
        let mut facts = Vec::new();
        loop {
            facts.push(self.fact(close)?);
            let is_separated = self.eat(b';')?;
            if self.eat(close)? {
                return Ok(facts);
            }
            if !is_separated {
                return Err(self.expected(&format!("`;` or `{}`", char::from(close))));
            }
        }
    }

    // fact       ::= ('isa' | 'ako') topic-ref | name | occurrence | call
    //              | iri | VARIABLE | ('=' | '^') (iri | VARIABLE)
    // occurrence ::= topic-ref ':' value tail
    fn fact(&mut self, close: u8) -> Result<Fact<'a>> {
        if self.eat_word("isa")? {
            return self.topic_ref().map(Fact::Isa);
        }
        if self.eat_word("ako")? {
            return self.topic_ref().map(Fact::Ako);
        }
        if self.eat(b'-')? {
            return self.name();
        }
        let first = self.opt_topic_ref()?.ok_or_else(|| {
            let or_end = if close == b'.' { ", or `.`" } else { "" };
            self.expected(&format!(
                "`isa`, `ako`, a name, an occurrence, an identifier or a call{or_end}"
            ))
        })?;
        if self.eat(b':')? {
            return Ok(Fact::Occurrence {
                r#type: first,
                value: self.value("the occurrence's value")?,
                tail: self.tail()?,
            });
        }
        match first.form {
            Form::Iri(_) | Form::Variable(..) => {
                Ok(Fact::Identity(Identity::SubjectIdentifier, first))
            }
            Form::Identified(identity, target) => Ok(Fact::Identity(identity, *target)),
            Form::Id(name) => {
                self.expect(
                    TokenKind::Mark(b'('),
                    "`:` and a value, or `(` and arguments",
                )?;
                Ok(Fact::Call(Call {
                    at: first.at,
                    name,
                    arguments: self.arguments(None)?,
                }))
            }
            _ => Err(self.expected("`:` and a value")),
        }
    }

    // name    ::= '-' (topic-ref ':')? (STRING | VARIABLE) tail variant*
    // variant ::= '(' value scope reifier? ')'
    fn name(&mut self) -> Result<Fact<'a>> {
        let (r#type, value) = match self.opt_topic_ref()? {
            Some(r#type) if self.eat(b':')? => (Some(r#type), self.name_value()?),
            Some(value) if matches!(value.form, Form::Variable(..)) => (None, value),
            Some(_) => return Err(self.expected("`:` after the name's type")),
            None => (None, self.name_value()?),
        };
        let (tail, mut variants) = (self.tail()?, Vec::new());
        while self.eat(b'(')? {
            let value = self.value("the variant's value")?;
            if self.token.kind != TokenKind::Mark(b'@') {
                return Err(self.expected("`@` and the variant's scope"));
            }
            variants.push((value, self.tail()?));
            self.expect(TokenKind::Mark(b')'), "`)`")?;
        }
        Ok(Fact::Name {
            r#type,
            value,
            tail,
            variants,
        })
    }

    fn name_value(&mut self) -> Result<Term<'a>> {
        if self.token.kind == TokenKind::Variable {
            return self.topic_ref();
        }
        let string = self.expect(TokenKind::String, "the name, in quotes")?;
        Ok(Term {
            at: string.at,
            form: Form::String(string.unescaped(self.document)?),
        })
    }

    // tail  ::= scope? reifier?
    // scope ::= '@' topic-ref (',' topic-ref)*
    fn tail(&mut self) -> Result<Tail<'a>> {
        let mut themes = Vec::new();
        while self.eat(if themes.is_empty() { b'@' } else { b',' })? {
            themes.push(self.topic_ref()?);
        }
        let reifier = self.opt_reifier()?;
        Ok(Tail { themes, reifier })
    }

    // reifier ::= '~' topic-ref
    fn opt_reifier(&mut self) -> Result<Option<Box<Term<'a>>>> {
        Ok(match self.eat(b'~')? {
            true => Some(Box::new(self.topic_ref()?)),
            false => None,
        })
    }

    fn topic_ref(&mut self) -> Result<Term<'a>> {
        self.required_topic_ref("a topic")
    }

    fn required_topic_ref(&mut self, expected: &str) -> Result<Term<'a>> {
        // No number can stand here, so digits alone are meant as an id.
        if self.token.kind == TokenKind::Integer && !self.token.text.starts_with(['+', '-']) {
            self.token.kind = TokenKind::DigitId;
        }
        self.opt_topic_ref()?.ok_or_else(|| self.expected(expected))
    }

    // topic-ref ::= identity | '[' facts ']'
    // identity  ::= NAME | iri | ('=' | '^') (iri | VARIABLE) | '?' | '?' NAME | VARIABLE
    fn opt_topic_ref(&mut self) -> Result<Option<Term<'a>>> {
        let at = self.token.at;
        let form = match self.token.kind {
            TokenKind::Name => Form::Id(self.bump()?.text),
            TokenKind::DigitId => {
                self.document.check_id_start(self.token.text, at)?;
                Form::Id(self.bump()?.text)
            }
            TokenKind::QName | TokenKind::BareIri | TokenKind::WrappedIri => {
                Form::Iri(self.iri("an IRI")?)
            }
            TokenKind::Mark(b'=') => self.identified(Identity::SubjectLocator)?,
            TokenKind::Mark(b'^') => self.identified(Identity::ItemIdentifier)?,
            TokenKind::Wildcard => self.bump().map(|_| Form::Wildcard)?,
            TokenKind::NamedWildcard => Form::NamedWildcard(&self.bump()?.text[1..]),
            TokenKind::Variable => self.variable()?,
            TokenKind::Mark(b'[') => {
                self.depth += 1;
                (self.budget.limits).check_depth(self.depth, "embedded topics", at)?;
                self.bump()?;
                let facts = self.facts(b']')?;
                self.depth -= 1;
                Form::Embedded(facts)
            }
            _ => return Ok(None),
        };
        Ok(Some(Term { at, form }))
    }

    fn identified(&mut self, identity: Identity) -> Result<Form<'a>> {
        self.bump()?;
        Ok(Form::Identified(identity, Box::new(self.target("an IRI")?)))
    }

    fn target(&mut self, expected: &str) -> Result<Term<'a>> {
        let at = self.token.at;
        let form = match self.token.kind {
            TokenKind::Variable => self.variable()?,
            _ => Form::Iri(self.iri(expected)?),
        };
        Ok(Term { at, form })
    }

    fn variable(&mut self) -> Result<Form<'a>> {
        let Token { text, at, .. } = self.bump()?;
        match self.parameters.as_ref().map(|known| known.get(text)) {
            Some(Some(&position)) => Ok(Form::Variable(position, text)),
            Some(None) => {
                Err(at.reference(format!("`{text}` is not a parameter of this template")))
            }
            None => Err(at.reference(format!("the variable `{text}` is outside any template"))),
        }
    }

    // value ::= STRING ('^^' iri)? | INTEGER | DECIMAL | DATE | DATE_TIME | '*' | iri | VARIABLE
    fn value(&mut self, expected: &str) -> Result<Term<'a>> {
        let Token { kind, text, at } = self.token;
        // Numbers are stored in canonical form, so that `01` and `1` are one value.
        let number = |canonical: Option<String>| canonical.map_or(text.into(), Into::into);
        let (value, datatype) = match kind {
            TokenKind::String => return self.string(),
            TokenKind::Integer => (number(numbers::integer(text)), xsd::INTEGER.clone()),
            TokenKind::Decimal => (number(numbers::decimal(text)), xsd::DECIMAL.clone()),
            TokenKind::Date => (text.into(), xsd::DATE.clone()),
            TokenKind::DateTime => (text.into(), xsd::DATE_TIME.clone()),
            TokenKind::Mark(b'*') => (text.into(), self.document.absolute(CTM_INTEGER.into(), at)?),
            _ => return self.target(expected),
        };
        self.bump()?;
        let form = Form::Typed(Box::new((value, datatype)));
        Ok(Term { at, form })
    }

    fn string(&mut self) -> Result<Term<'a>> {
        let string = self.bump()?;
        let (at, mut value) = (string.at, string.unescaped(self.document)?);
        if self.token.kind != TokenKind::Datatype {
            let form = Form::String(value);
            return Ok(Term { at, form });
        }
        self.bump()?;
        let datatype = self.iri("the datatype's IRI")?;
        if datatype == xsd::ANY_URI {
            value = self.document.resolve(value, at)?.into_text();
        }
        let form = Form::Typed(Box::new((value, datatype)));
        Ok(Term { at, form })
    }

    // iri ::= BARE_IRI | WRAPPED_IRI | QNAME
    fn iri(&mut self, expected: &str) -> Result<Locator<'a>> {
        self.iri_by(expected, Document::resolve_against)
    }

    #[inline]
    fn iri_by(
        &mut self,
        expected: &str,
        resolve: impl Fn(&Document<'a>, &Locator<'a>, Cow<'a, str>, Position) -> Result<Locator<'a>>,
    ) -> Result<Locator<'a>> {
        let Token { kind, text, at } = self.token;
        let locator = match kind {
            TokenKind::BareIri => self.document.resolve(text.into(), at)?,
            TokenKind::WrappedIri => {
                if let Some(space) = memchr::memchr(b' ', text.as_bytes()) {
                    let message = "an IRI cannot hold a space: write it as `%20`";
                    (self.document).tolerate(Departure::SPACE_IN_IRI, at.plus(space), message)?;
                }
                resolve(
                    self.document,
                    &self.document.locator,
                    text[1..text.len() - 1].into(),
                    at,
                )?
            }
            TokenKind::QName => {
                let (prefix, local) = split_prefix(text);
                let iri = self.prefixes.get(prefix).ok_or_else(|| {
                    at.reference(format!("the prefix `{prefix}` is not declared"))
                        .with_help("declare it with `%prefix`, or put a space after the colon")
                })?;
                let whole = String::with_capacity(iri.as_str().len() + local.len());
                Locator::new(whole + iri.as_str() + local)
                    .map_err(|error| at.syntax(error.to_string()))?
            }
            _ => return Err(self.expected(expected)),
        };
        self.budget.spend_on_locator(locator.as_str(), at)?;
        self.bump()?;
        Ok(locator)
    }

    fn bump(&mut self) -> Result<Token<'a>> {
        Ok(std::mem::replace(
            &mut self.token,
            next_token(&mut self.rest)?,
        ))
    }

    #[inline]
    fn eat(&mut self, mark: u8) -> Result<bool> {
        Ok(self.token.kind == TokenKind::Mark(mark) && self.bump().map(|_| true)?)
    }

    #[inline]
    fn eat_word(&mut self, word: &str) -> Result<bool> {
        Ok(self.token.text == word && self.bump().map(|_| true)?)
    }

    fn expect(&mut self, kind: TokenKind, expected: &str) -> Result<Token<'a>> {
        if self.token.kind != kind {
            return Err(self.expected(expected));
        }
        self.bump()
    }

    #[cold]
    fn expected(&self, what: &str) -> Fault {
        let found = self.token.describe();
        self.token
            .at
            .syntax(format!("expected {what}, found {found}"))
    }
}

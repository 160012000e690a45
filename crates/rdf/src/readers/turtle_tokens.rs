//! The terms of Turtle, which TriG and SPARQL results TSV share.

use base::chars::{SPACE, is_name_char, is_name_start, name_chars_length};
use base::fault::{Fault, Position, Result, Source, quoted};
use base::limits::Budget;
use foldhash::HashMap;
use oxrdf::vocab::{rdf, xsd};
use oxrdf::{BlankNode, Literal, NamedNode, NamedOrBlankNode, Term, Triple};

use super::terms::{self, Base};
use crate::guards::check_triple_depth;

/// Each method passes any white space and comments before it looks at the text.
pub(super) struct Scanner<'a> {
    pub(super) rest: Source<'a>,
    pub(super) base: Base,
    pub(super) prefixes: HashMap<&'a str, NamedNode>,
    pub(super) budget: &'a Budget,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(rest: Source<'a>, base: Base, budget: &'a Budget) -> Self {
        Self {
            rest,
            base,
            prefixes: HashMap::default(),
            budget,
        }
    }

    /// The text from the next token on.
    pub(super) fn peek(&mut self) -> &'a str {
        let mut text = self.rest.text.trim_start_matches(SPACE);
        while text.starts_with('#') {
            let end = text.find(['\n', '\r']).unwrap_or(text.len());
            text = text[end..].trim_start_matches(SPACE);
        }
        self.rest.take(self.rest.text.len() - text.len());
        text
    }

    /// Where the next token is.
    pub(super) fn at(&mut self) -> Position {
        self.peek();
        self.rest.start
    }

    pub(super) fn is_before(&mut self, token: &str) -> bool {
        self.peek().starts_with(token)
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_next = self.is_before(token);
        if is_next {
            self.rest.take(token.len());
        }
        is_next
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<()> {
        match self.eat(token) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{token}`"))),
        }
    }

    pub(super) fn expected(&mut self, what: &str) -> Fault {
        let found = match self.peek().split(SPACE).next() {
            None | Some("") => "the end".to_owned(),
            Some(word) => quoted(word),
        };
        self.at().syntax(format!("expected {what}, found {found}"))
    }

    /// Passes a keyword, unless it is only the start of a name.
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.is_before(word) && self.eat_word_in_any_case(word)
    }

    pub(super) fn eat_word_in_any_case(&mut self, word: &str) -> bool {
        let Some((start, after)) = self.peek().split_at_checked(word.len()) else {
            return false;
        };
        let is_next = start.eq_ignore_ascii_case(word)
            && !after.starts_with(|c| is_name_char(c) && c != '.')
            && !matches!(after.as_bytes(), [b'.', b'0'..=b'9', ..])
            && self.prefix().is_none();
        if is_next {
            self.rest.take(word.len());
        }
        is_next
    }

    /// The prefix of the next token, if that is a prefixed name.
    pub(super) fn prefix(&mut self) -> Option<&'a str> {
        let text = self.peek();
        let prefix = match text.starts_with(|c| is_name_start(c) && c != '_') {
            true => name(text),
            false => "",
        };
        text[prefix.len()..].starts_with(':').then_some(prefix)
    }

    // iri ::= IRIREF | PrefixedName
    pub(super) fn iri(&mut self) -> Result<Option<NamedNode>> {
        let at = self.at();
        if self.is_before("<") && !self.is_before("<<") {
            let reference = self.reference()?;
            return self.base.resolve(&reference, self.budget, at).map(Some);
        }
        let Some(prefix) = self.prefix() else {
            return Ok(None);
        };
        self.rest.take(prefix.len() + 1);
        let local = self.local_name()?;
        let Some(namespace) = self.prefixes.get(prefix) else {
            return Err(at.syntax(format!("the prefix `{prefix}:` is not declared")));
        };
        terms::expanded(namespace.as_str(), &local, self.budget, at).map(Some)
    }

    /// What an `IRIREF` holds, which is still to be resolved and checked.
    pub(super) fn reference(&mut self) -> Result<String> {
        let at = self.at();
        self.expect("<")?;
        let mut reference = String::new();
        loop {
            let Some(length) = self.rest.text.find(['>', '\\']) else {
                return Err(at.syntax("this IRI is never closed: expected `>`"));
            };
            reference += self.rest.take(length);
            if self.rest.text.starts_with('>') {
                self.rest.take(1);
                return Ok(reference);
            }
            reference.push(self.numeric_escape()?);
        }
    }

    // PN_LOCAL, which may be empty here and never ends in a dot that is not escaped.
    fn local_name(&mut self) -> Result<String> {
        let mut local = String::new();
        let cannot_start = |c: char| is_name_char(c) && !is_name_start(c) && !c.is_ascii_digit();
        if self.rest.text.starts_with(cannot_start) {
            return Ok(local);
        }
        loop {
            let text = self.rest.text;
            let (plain, after) = text.split_at(name_chars_length(text));
            if !after.starts_with([':', '%', '\\']) {
                return Ok(local + self.rest.take(name(plain).len()));
            }
            local += self.rest.take(plain.len());
            local += match after.as_bytes() {
                [b':' | b'%', ..] => self.rest.take(1),
                [_, c, ..] if b"_~.-!$&'()*+,;=/?#@%".contains(c) => &self.rest.take(2)[1..],
                _ => return Err(self.rest.start.syntax("a name cannot hold this escape")),
            };
            let digits = after.bytes().skip(1).take(2).filter(u8::is_ascii_hexdigit);
            if after.starts_with('%') && digits.count() < 2 {
                let message = "expected two hexadecimal digits after `%`";
                return Err(self.rest.start.syntax(message));
            }
        }
    }

    // iri | BlankNode
    pub(super) fn node(&mut self) -> Result<Option<NamedOrBlankNode>> {
        if self.eat("_:") {
            let label = name(self.rest.text);
            if !label.starts_with(|c: char| is_name_start(c) || c.is_ascii_digit()) {
                return Err(self.rest.start.syntax("expected a label after `_:`"));
            }
            let label = self.rest.take(label.len());
            return Ok(Some(BlankNode::new_unchecked(label).into()));
        }
        let before = self.rest;
        if self.eat("[") && self.eat("]") {
            return Ok(Some(BlankNode::default().into()));
        }
        self.rest = before;
        Ok(self.iri()?.map(Into::into))
    }

    // verb ::= iri | 'a'
    pub(super) fn verb(&mut self) -> Result<Option<NamedNode>> {
        match self.eat_word("a") {
            true => Ok(Some(rdf::TYPE.into_owned())),
            false => self.iri(),
        }
    }

    pub(super) fn required_verb(&mut self) -> Result<NamedNode> {
        self.verb()?.ok_or_else(|| self.expected("a predicate"))
    }

    /// iri | BlankNode | literal | tripleTerm, which stands inside `depth` triple terms.
    pub(super) fn term(&mut self, depth: usize) -> Result<Term> {
        if self.eat("<<(") {
            check_triple_depth(depth + 1, self.at())?;
            let subject = self.node()?;
            let subject = subject.ok_or_else(|| self.expected("an IRI or a blank node"))?;
            let triple = Triple::new(subject, self.required_verb()?, self.term(depth + 1)?);
            self.expect(")>>")?;
            return Ok(triple.into());
        }
        if let Some(node) = self.node()? {
            return Ok(node.into());
        }
        for word in ["true", "false"] {
            if self.eat_word(word) {
                return Ok(Literal::new_typed_literal(word, xsd::BOOLEAN).into());
            }
        }
        if self.peek().starts_with(['"', '\'']) {
            return self.rdf_literal().map(Into::into);
        }
        let number = self.number().map(Into::into);
        number.ok_or_else(|| self.expected("an IRI, a blank node or a literal"))
    }

    // RDFLiteral ::= String (LANG_DIR | '^^' iri)?
    fn rdf_literal(&mut self) -> Result<Literal> {
        let (value, at) = (self.string()?, self.at());
        if self.eat("^^") {
            let datatype = self.iri()?.ok_or_else(|| self.expected("a datatype"))?;
            return terms::typed_literal(value, datatype, at);
        }
        if !self.eat("@") {
            return Ok(Literal::new_simple_literal(value));
        }
        let is_in_tag = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
        let tag = self
            .rest
            .take(self.rest.text.bytes().take_while(is_in_tag).count());
        match tag.split_once("--") {
            Some((language, direction)) => {
                terms::tagged_literal(value, language, Some(terms::direction(direction, at)?), at)
            }
            None => terms::tagged_literal(value, tag, None, at),
        }
    }

    pub(super) fn string(&mut self) -> Result<String> {
        let at = self.at();
        let quotes = ["\"\"\"", "'''", "\"", "'"];
        let Some(quote) = quotes.into_iter().find(|it| self.eat(it)) else {
            return Err(self.expected("a string"));
        };
        let is_special = |byte: u8| {
            byte == b'\\'
                || byte == quote.as_bytes()[0]
                || quote.len() == 1 && matches!(byte, b'\n' | b'\r')
        };
        let mut value = String::new();
        while let Some(length) = self.rest.text.bytes().position(is_special) {
            value += self.rest.take(length);
            match self.rest.text.as_bytes()[0] {
                b'\\' => value.push(self.escape()?),
                b'\n' | b'\r' => return Err(at.syntax("this string is not closed on its line")),
                _ if self.eat(quote) => return Ok(value),
                _ => value += self.rest.take(1),
            }
        }
        Err(at.syntax(format!("this string is never closed: expected `{quote}`")))
    }

    // ECHAR | UCHAR
    fn escape(&mut self) -> Result<char> {
        let c = match self.rest.text.as_bytes().get(1) {
            Some(b't') => '\t',
            Some(b'b') => '\u{8}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b'f') => '\u{C}',
            Some(&c @ (b'"' | b'\'' | b'\\')) => char::from(c),
            _ => return self.numeric_escape(),
        };
        self.rest.take(2);
        Ok(c)
    }

    // UCHAR
    fn numeric_escape(&mut self) -> Result<char> {
        let (text, at) = (self.rest.text, self.rest.start);
        let length = match text.as_bytes().get(1) {
            Some(b'u') => 6,
            Some(b'U') => 10,
            _ => return Err(at.syntax("no such escape may stand here")),
        };
        let digits = text.get(2..length);
        let digits = digits.filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let Some(code) = digits.and_then(|it| u32::from_str_radix(it, 16).ok()) else {
            let message = format!("this escape needs {} hexadecimal digits", length - 2);
            return Err(at.syntax(message));
        };
        self.rest.take(length);
        char::from_u32(code).ok_or_else(|| at.syntax(format!("U+{code:X} is not a character")))
    }

    // INTEGER | DECIMAL | DOUBLE
    fn number(&mut self) -> Option<Literal> {
        let bytes = self.peek().as_bytes();
        let digits = |from: usize| {
            bytes[from..]
                .iter()
                .take_while(|it| it.is_ascii_digit())
                .count()
        };
        let sign = |at: usize| usize::from(matches!(bytes.get(at), Some(b'+' | b'-')));
        let exponent = |at: usize| match bytes.get(at) {
            Some(b'e' | b'E') if digits(at + 1 + sign(at + 1)) > 0 => {
                1 + sign(at + 1) + digits(at + 1 + sign(at + 1))
            }
            _ => 0,
        };
        let whole = digits(sign(0));
        let (mut length, mut fraction, mut datatype) = (sign(0) + whole, 0, xsd::INTEGER);
        // A dot with neither digits nor an exponent after it ends the statement.
        if bytes.get(length) == Some(&b'.') && digits(length + 1) + exponent(length + 1) > 0 {
            fraction = digits(length + 1);
            (length, datatype) = (length + 1 + fraction, xsd::DECIMAL);
        }
        if whole + fraction == 0 {
            return None;
        }
        if exponent(length) > 0 {
            (length, datatype) = (length + exponent(length), xsd::DOUBLE);
        }
        Some(Literal::new_typed_literal(self.rest.take(length), datatype))
    }
}

/// The name characters that a text starts with, less any dots at their end.
fn name(text: &str) -> &str {
    text[..name_chars_length(text)].trim_end_matches('.')
}

//! The little XML that CXTM is written in.
//!
//! An XML parser will not do, since CXTM writes U+0000 and the like raw. This one is told which
//! tag may come next, which also makes it several times faster. It takes any spelling that an
//! editor or an XML library might give the same elements: a declaration, comments, indentation,
//! CRLF, either quote, empty-element tags and character references.

use std::borrow::Cow;

use crate::syntax::Reason;

#[derive(Debug)]
pub(crate) struct Malformed {
    pub reason: Reason,
    pub offset: usize,
    pub message: String,
}

pub(super) type Result<T> = std::result::Result<T, Box<Malformed>>;

pub(super) struct Scanner<'a> {
    source: &'a str,
    at: usize,
    /// The last start tag ended in `/>`, and its element has not been closed yet.
    is_empty_element: bool,
}

/// A start tag, with the values of the attributes that were asked for.
pub(super) struct Tag<'a, const N: usize> {
    pub offset: usize,
    pub values: [Option<&'a str>; N],
}

impl<'a> Scanner<'a> {
    pub(super) fn new(source: &'a str) -> Result<Self> {
        let mut scanner = Self {
            source,
            at: 0,
            is_empty_element: false,
        };
        scanner.eat("\u{FEFF}");
        if scanner.eat("<?xml") {
            scanner.skip_past("?>")?;
        }
        scanner.skip_between_tags()?;
        Ok(scanner)
    }

    /// Reads a start tag if it is that of `name`, which may have only these attributes.
    #[inline(always)]
    pub(super) fn opt_open<const N: usize>(
        &mut self,
        name: &str,
        attributes: [&str; N],
    ) -> Result<Option<Tag<'a, N>>> {
        let offset = self.at;
        let after_name = self
            .rest()
            .strip_prefix(b"<")
            .and_then(|rest| rest.strip_prefix(name.as_bytes()));
        if self.is_empty_element
            || !matches!(
                after_name,
                Some([b'>' | b' ' | b'/' | b'\t' | b'\n' | b'\r', ..])
            )
        {
            return Ok(None);
        }
        self.at += 1 + name.len();
        let mut values = [None; N];
        loop {
            let is_spaced = self.skip_space();
            if self.eat(">") {
                break;
            }
            if self.eat("/>") {
                self.is_empty_element = true;
                break;
            }
            match (0..N)
                .find(|&index| is_spaced && values[index].is_none() && self.eat(attributes[index]))
            {
                Some(index) => values[index] = Some(self.attribute_value()?),
                None => return Err(self.expected(&format!("the end of the tag <{name}>"))),
            }
        }
        Ok(Some(Tag { offset, values }))
    }

    #[inline(always)]
    pub(super) fn open<const N: usize>(
        &mut self,
        name: &str,
        attributes: [&str; N],
    ) -> Result<Tag<'a, N>> {
        self.opt_open(name, attributes)?
            .ok_or_else(|| self.expected(&format!("<{name}>")))
    }

    /// Reads the end of the element `name`, and whatever stands before the next tag.
    #[inline(always)]
    pub(super) fn close(&mut self, name: &str) -> Result<()> {
        if !std::mem::take(&mut self.is_empty_element) {
            let start = self.at;
            let is_named = self.eat("</") && self.eat(name);
            self.skip_space();
            if !(is_named && self.eat(">")) {
                self.at = start;
                return Err(self.expected(&format!("</{name}>")));
            }
        }
        self.skip_between_tags()
    }

    #[inline(always)]
    pub(super) fn skip_between_tags(&mut self) -> Result<()> {
        self.skip_space();
        while self.eat("<!--") {
            self.skip_past("-->")?;
            self.skip_space();
        }
        Ok(())
    }

    /// The text up to the next tag.
    pub(super) fn text(&mut self) -> Result<Cow<'a, str>> {
        if self.is_empty_element {
            return Ok(Cow::Borrowed(""));
        }
        let mut text = Cow::Borrowed(self.plain_text());
        loop {
            let c = if self.eat("\r\n") || self.eat("\r") {
                '\n'
            } else if self.rest().starts_with(b"&") {
                self.reference()?
            } else {
                return Ok(text);
            };
            text.to_mut().push(c);
            text.to_mut().push_str(self.plain_text());
        }
    }

    pub(super) fn end(&self) -> Result<()> {
        match self.rest() {
            [] => Ok(()),
            _ => Err(self.expected("the end of the document")),
        }
    }

    fn plain_text(&mut self) -> &'a str {
        let start = self.at;
        self.at += memchr::memchr3(b'<', b'&', b'\r', self.rest()).unwrap_or(self.rest().len());
        &self.source[start..self.at]
    }

    fn reference(&mut self) -> Result<char> {
        let name = self.source[self.at + 1..]
            .split_once(';')
            .map_or("", |(name, _)| name);
        let number = |digits: &str, radix| {
            let number = u32::from_str_radix(digits, radix)
                .ok()
                .filter(|_| !digits.starts_with('+'));
            number.and_then(char::from_u32)
        };
        let c = match name {
            "amp" => Some('&'),
            "lt" => Some('<'),
            "gt" => Some('>'),
            "quot" => Some('"'),
            "apos" => Some('\''),
            _ => match name.strip_prefix("#x") {
                Some(digits) => number(digits, 16),
                None => name.strip_prefix('#').and_then(|digits| number(digits, 10)),
            },
        };
        let c = c.ok_or_else(|| self.expected("a reference such as &amp; or &#xD;"))?;
        self.at += name.len() + 2;
        Ok(c)
    }

    #[inline(always)]
    fn attribute_value(&mut self) -> Result<&'a str> {
        self.skip_space();
        let has_equals = self.eat("=");
        self.skip_space();
        if let (true, [quote @ (b'"' | b'\''), rest @ ..]) = (has_equals, self.rest())
            && let Some(length) = rest.iter().position(|byte| byte == quote)
        {
            self.at += length + 2;
            return Ok(&self.source[self.at - length - 1..self.at - 1]);
        }
        Err(self.expected("`=` and a value in quotes"))
    }

    fn skip_past(&mut self, end: &str) -> Result<()> {
        let length = memchr::memmem::find(self.rest(), end.as_bytes());
        self.at +=
            length.ok_or_else(|| malformed(self.at, format!("no `{end}` ends this")))? + end.len();
        Ok(())
    }

    #[inline(always)]
    fn skip_space(&mut self) -> bool {
        let start = self.at;
        while matches!(
            self.source.as_bytes().get(self.at),
            Some(b'\n' | b' ' | b'\t' | b'\r')
        ) {
            self.at += 1;
        }
        self.at > start
    }

    #[inline(always)]
    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text.as_bytes());
        if is_next {
            self.at += text.len();
        }
        is_next
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.at..]
    }

    #[cold]
    fn expected(&self, what: &str) -> Box<Malformed> {
        let rest = &self.source[self.at..];
        let found: String = rest
            .chars()
            .take(30)
            .take_while(|c| !matches!(c, '\n' | '\r'))
            .collect();
        let found = match found.split_inclusive('>').next() {
            _ if self.is_empty_element => "the end of an empty element".to_owned(),
            Some(found) => format!("`{found}`"),
            None if rest.is_empty() => "the end of the document".to_owned(),
            None => "the end of the line".to_owned(),
        };
        malformed(self.at, format!("expected {what}, found {found}"))
    }
}

#[cold]
pub(super) fn malformed(offset: usize, message: String) -> Box<Malformed> {
    Box::new(Malformed {
        reason: Reason::Syntax,
        offset,
        message,
    })
}

//! Indented XML, for the three syntaxes that are written in it.

use std::borrow::Cow;

use super::loss::Loss;
use super::output::Output;

pub(super) struct Xml<'w, 'o> {
    pub(super) out: &'w mut Output<'o>,
    depth: usize,
    /// Whether the last start tag still lacks its `>`.
    in_tag: bool,
}

impl<'w, 'o> Xml<'w, 'o> {
    pub(super) fn new(out: &'w mut Output<'o>) -> Self {
        out.put("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        Self {
            out,
            depth: 0,
            in_tag: false,
        }
    }

    /// Starts an element, which then takes attributes, and children or text.
    pub(super) fn start(&mut self, name: &str) {
        if std::mem::replace(&mut self.in_tag, true) {
            self.out.put(">\n");
        }
        self.indent();
        self.out.put_all(&["<", name]);
        self.depth += 1;
    }

    pub(super) fn attribute(&mut self, name: &str, value: &str) {
        let value = self.escape(value, &['"', '\t', '\n']);
        self.out.put_all(&[" ", name, "=\"", &value, "\""]);
    }

    /// Ends an element that is empty or has children.
    pub(super) fn end(&mut self, name: &str) {
        self.depth -= 1;
        if std::mem::take(&mut self.in_tag) {
            self.out.put("/>\n");
        } else {
            self.indent();
            self.out.put_all(&["</", name, ">\n"]);
        }
    }

    pub(super) fn end_with_text(&mut self, name: &str, text: &str) {
        let text = self.escape(text, &[]);
        self.end_with_markup(name, &text);
    }

    pub(super) fn end_with_markup(&mut self, name: &str, markup: &str) {
        self.depth -= 1;
        self.in_tag = false;
        self.out.put_all(&[">", markup, "</", name, ">\n"]);
    }

    pub(super) fn text_element(&mut self, name: &str, text: &str) {
        self.start(name);
        self.end_with_text(name, text);
    }

    /// An empty element with one attribute.
    pub(super) fn link(&mut self, name: &str, attribute: &str, value: &str) {
        self.start(name);
        self.attribute(attribute, value);
        self.end(name);
    }

    /// An element around links, given as their names and targets; nothing if there are none.
    pub(super) fn links<'l>(
        &mut self,
        name: &str,
        attribute: &str,
        links: impl IntoIterator<Item = &'l (&'static str, String)>,
    ) {
        let mut links = links.into_iter().peekable();
        if links.peek().is_some() {
            self.start(name);
            links.for_each(|(name, target)| self.link(name, attribute, target));
            self.end(name);
        }
    }

    fn indent(&mut self) {
        (0..self.depth).for_each(|_| self.out.put("  "));
    }

    /// Escapes markup, the CR that a parser would normalise, and the characters in `also`.
    fn escape<'t>(&mut self, text: &'t str, also: &[char]) -> Cow<'t, str> {
        let is_special = |c| matches!(c, '&' | '<' | '>' | '\r') || also.contains(&c);
        if !text.contains(|c| is_special(c) || is_forbidden(c)) {
            return Cow::Borrowed(text);
        }
        if text.contains(is_forbidden) {
            self.out.lose(Loss::Character, format_args!("{text:?}"));
        }
        let mut escaped = String::with_capacity(text.len() + 16);
        for c in text.chars() {
            match c {
                '&' => escaped.push_str("&amp;"),
                '<' => escaped.push_str("&lt;"),
                '>' => escaped.push_str("&gt;"),
                _ if is_special(c) => escaped.push_str(&format!("&#{};", u32::from(c))),
                _ if is_forbidden(c) => escaped.push(char::REPLACEMENT_CHARACTER),
                _ => escaped.push(c),
            }
        }
        Cow::Owned(escaped)
    }
}

/// XML 1.0 has no way to write these, not even as character references.
fn is_forbidden(c: char) -> bool {
    matches!(c, '\0'..='\u{8}' | '\u{B}' | '\u{C}' | '\u{E}'..='\u{1F}' | '\u{FFFE}' | '\u{FFFF}')
}

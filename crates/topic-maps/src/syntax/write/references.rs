//! From locators back to the IRI references that readers resolve.

use std::borrow::Cow;

use canon::{Identity, Locator, Topic};
use percent_encoding::percent_encode_byte;

/// How the locators of a map are written.
///
/// The canonical form strips the document's address from locators. So that it stays the same
/// wherever the output is saved, those in the document, and files near it, are written relative.
#[derive(Clone, Copy)]
pub(super) struct References<'a> {
    base: &'a Locator<'a>,
    /// The base without its fragment.
    document: &'a str,
    style: Style,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Relative,
    FragmentsOnly,
    Verbatim,
}

impl<'a> References<'a> {
    pub(super) fn relative_to(base: &'a Locator<'a>) -> Self {
        Self {
            base,
            document: &base.as_str()[..base.without_fragment().as_str().len()],
            style: Style::Relative,
        }
    }

    pub(super) fn verbatim(base: &'a Locator<'a>) -> Self {
        Self {
            style: Style::Verbatim,
            ..Self::relative_to(base)
        }
    }

    /// For a document that declares another base, under which only `#fragment` keeps its meaning.
    pub(super) fn keep_to_fragments(&mut self) {
        if self.style == Style::Relative {
            self.style = Style::FragmentsOnly;
        }
    }

    pub(super) fn base(self) -> &'a Locator<'a> {
        self.base
    }

    pub(super) fn document(self) -> &'a str {
        self.document
    }

    /// The `x` of `document#x`.
    pub(super) fn fragment(self, locator: &str) -> Option<&str> {
        locator.strip_prefix(self.document)?.strip_prefix('#')
    }

    /// The ids that would give `topic` one of its item identifiers, if `is_id` allows them.
    pub(super) fn ids<'m>(
        self,
        topic: Topic<'m>,
        is_id: fn(&str) -> bool,
    ) -> impl Iterator<Item = &'m str> {
        (topic.identifiers(Identity::ItemIdentifier))
            .filter_map(move |locator| self.fragment(locator))
            .filter(move |id| is_id(id))
    }

    /// Whether any reference resolves to `locator`. None does if its path has dot segments, which
    /// a prefixed name can put there.
    pub(super) fn can_reach(self, locator: &str) -> bool {
        self.style == Style::Verbatim
            || self.base.resolve_decoded(locator).as_str() == locator
            || self.relative(locator).is_some()
    }

    /// Whether `locator` is another file whose name starts with the document's. The canonical form
    /// cuts that much off, which it will not do under the output's name.
    pub(super) fn extends_name(self, locator: &str) -> bool {
        let rest = locator.strip_prefix(self.document);
        rest.is_some_and(|rest| rest.starts_with(|c| !matches!(c, '#' | '?')))
    }

    /// Whether `locator` is written in full and as it is.
    pub(super) fn is_plain(self, locator: &str) -> bool {
        self.can_reach(locator) && self.to(locator) == locator
    }

    pub(super) fn to(self, locator: &str) -> Cow<'_, str> {
        match self.relative(locator) {
            Some(Cow::Borrowed(reference)) => self.escape(reference),
            Some(Cow::Owned(reference)) => Cow::Owned(self.escape(&reference).into_owned()),
            None => self.escape(locator),
        }
    }

    /// Percent-encodes what an IRI cannot hold, and `%` itself, since readers decode once.
    pub(super) fn escape(self, text: &str) -> Cow<'_, str> {
        if self.style == Style::Verbatim {
            return Cow::Borrowed(text);
        }
        let fragment = text.find('#');
        let has_ip_literal = text.contains("://[");
        let is_illegal = |at: usize, c: char| match c {
            '%' | '<' | '>' | '"' | '{' | '}' | '|' | '\\' | '^' | '`' => true,
            '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' => true,
            '[' | ']' => !has_ip_literal,
            '#' => Some(at) != fragment,
            _ => c.is_control() || c.is_whitespace(),
        };
        if !text.char_indices().any(|(at, c)| is_illegal(at, c)) {
            return Cow::Borrowed(text);
        }
        let mut escaped = String::with_capacity(text.len() + 8);
        for (at, c) in text.char_indices() {
            if is_illegal(at, c) {
                escaped.extend(c.encode_utf8(&mut [0; 4]).bytes().map(percent_encode_byte));
            } else {
                escaped.push(c);
            }
        }
        Cow::Owned(escaped)
    }

    fn relative(self, locator: &str) -> Option<Cow<'_, str>> {
        if self.style == Style::Verbatim {
            return None;
        }
        match locator.strip_prefix(self.document) {
            Some(rest) if rest.starts_with('#') => Some(Cow::Borrowed(rest)),
            _ if self.style == Style::FragmentsOnly => None,
            Some(rest)
                if rest.is_empty() || rest.starts_with('?') && !self.document.contains('?') =>
            {
                Some(Cow::Borrowed(rest))
            }
            _ => self.relative_path(locator).map(Cow::Owned),
        }
    }

    /// Only files move with a document. An `http:` identifier must mean the same wherever the output
    /// is read, and so must a file that shares no folder with the document but the root.
    fn relative_path(self, locator: &str) -> Option<String> {
        let own = self.document.strip_prefix("file:")?.trim_start_matches('/');
        let root = self.document.len() - own.len();
        let (ups, rest) = (self.document.rmatch_indices('/').enumerate())
            .take_while(|&(ups, (slash, _))| ups == 0 || slash > root)
            .find_map(|(ups, (slash, _))| {
                Some((ups, locator.strip_prefix(&self.document[..=slash])?))
            })?;
        let path = ["../".repeat(ups).as_str(), rest].concat();
        // Without `./`, a path such as `a:b` or `?q` would mean something else.
        let dotted = ["./", &path].concat();
        [path, dotted]
            .into_iter()
            .find(|reference| self.base.resolve_decoded(reference).as_str() == locator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_resolve_to_their_locators() {
        let base = Locator::new("file:///maps/opera/m.ctm").unwrap();
        for (locator, reference) in [
            ("file:///maps/opera/m.ctm#a b", "#a%20b"),
            ("file:///maps/opera/m.ctm", ""),
            ("file:///maps/opera/m.ctm?q", "?q"),
            ("file:///maps/opera/m.ctm2", "m.ctm2"),
            ("file:///maps/opera/", "./"),
            ("file:///maps/opera/a:b", "./a:b"),
            ("file:///maps/opera/[a]", "%5Ba%5D"),
            ("file:///maps/art/p.png#x#y", "../art/p.png#x%23y"),
            ("file:///etc/hosts", "file:///etc/hosts"),
            ("http://[::1]/100%/é\u{0}", "http://[::1]/100%25/é%00"),
        ] {
            assert_eq!(References::relative_to(&base).to(locator), reference);
            assert_eq!(base.resolve(reference).unwrap().as_str(), locator);
        }
    }

    #[test]
    fn only_files_get_relative_paths() {
        let base = Locator::new("http://example.org/maps/m.ctm").unwrap();
        let references = References::relative_to(&base);
        assert!(references.is_plain("http://example.org/maps/other"));
        assert!(!references.can_reach("http://example.org/maps/../other"));
    }
}

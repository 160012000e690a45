//! Locators: absolute IRIs that are compared character by character.
//!
//! URL libraries fold case, add slashes and refuse the spaces that decoding leaves behind, so
//! references are resolved here on plain strings.

use std::borrow::Cow;
use std::fmt;

use crate::scan::{any_byte, any_pair};

/// An absolute IRI as the data model holds it, with its percent-escapes already decoded.
///
/// It borrows its text where it can, so that naming a known locator allocates nothing.
///
/// ```
/// use canon::Locator;
///
/// let document = Locator::for_document("http://example.org/maps/opera.ctm")?;
/// assert_eq!(document.resolve("../la%20scala#it")?.as_str(), "http://example.org/la scala#it");
/// # Ok::<(), canon::LocatorError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Locator<'a>(Cow<'a, str>);

/// Why some text is not a locator.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LocatorError {
    /// The text has no scheme.
    #[error("`{0}` is not an absolute IRI: it must start with a scheme such as `http:`")]
    Relative(String),
    /// A `%` is not followed by two hexadecimal digits.
    #[error("`{0}` holds a `%` that is not followed by two hexadecimal digits; write it as `%25`")]
    StrayPercent(String),
    /// The escaped bytes are not UTF-8.
    #[error("the percent-escapes in `{0}` are not UTF-8")]
    NotUtf8(String),
}

impl<'a> Locator<'a> {
    /// Takes `text` exactly as it is, as when copying a locator out of an engine's model.
    ///
    /// # Errors
    ///
    /// If it has no scheme.
    pub fn new(text: impl Into<Cow<'a, str>>) -> Result<Self, LocatorError> {
        let text = text.into();
        match scheme_end(&text) {
            Some(_) => Ok(Self(text)),
            None => Err(LocatorError::Relative(text.into_owned())),
        }
    }

    /// The locator of the document that was read from `iri`: the base for its references.
    ///
    /// Escapes are decoded as in references, or a folder name with a space would never match.
    /// `%23` and `%3F` stay, since `#` and `?` in a folder name would cut the path short, and so
    /// does a `%25` that would otherwise be mistaken for one of them.
    ///
    /// # Errors
    ///
    /// If it has no scheme, or a malformed escape.
    pub fn for_document(iri: &'a str) -> Result<Self, LocatorError> {
        let is_delimiter = |hex: &[u8]| matches!(hex, [b'2', b'3', ..] | [b'3', b'F' | b'f', ..]);
        Self::new(decode(iri, |hex| {
            let is_ambiguous = |rest: &[u8]| is_delimiter(rest) || rest.starts_with(b"25");
            is_delimiter(hex) || hex.strip_prefix(b"25").is_some_and(is_ambiguous)
        })?)
    }

    /// Makes a locator from a reference in a document that has this locator as its base: decodes
    /// the percent-escapes, once, and resolves the result by RFC 3986.
    ///
    /// # Errors
    ///
    /// If an escape is malformed.
    #[inline]
    pub fn resolve<'r>(&self, reference: &'r str) -> Result<Locator<'r>, LocatorError> {
        match is_plain_web_address(reference) {
            true => Ok(Locator(Cow::Borrowed(reference))),
            false => self.decode_and_resolve(reference),
        }
    }

    fn decode_and_resolve<'r>(&self, reference: &'r str) -> Result<Locator<'r>, LocatorError> {
        Ok(match decode(reference, |_| false)? {
            Cow::Borrowed(reference) => self.resolve_decoded(reference),
            Cow::Owned(reference) => self.resolve_decoded(&reference).into_owned(),
        })
    }

    /// Like [`resolve`](Self::resolve), for a reference whose escapes are already decoded.
    pub fn resolve_decoded<'r>(&self, reference: &'r str) -> Locator<'r> {
        if let Some(fragment) = reference.strip_prefix('#') {
            return self.with_fragment(fragment);
        }
        if scheme_end(reference).is_some_and(|end| !may_hold_dot_segment(&reference[end + 1..])) {
            return Locator(Cow::Borrowed(reference));
        }
        Locator(Cow::Owned(join(Parts::of(&self.0), Parts::of(reference))))
    }

    /// This locator with `fragment` in place of any that it has: what an id in a document means.
    pub fn with_fragment(&self, fragment: &str) -> Locator<'static> {
        Locator(Cow::Owned(
            [before_fragment(&self.0), "#", fragment].concat(),
        ))
    }

    /// This locator without its fragment.
    pub fn without_fragment(&self) -> Locator<'_> {
        Locator(Cow::Borrowed(before_fragment(&self.0)))
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The text, without a copy.
    pub fn into_text(self) -> Cow<'a, str> {
        self.0
    }

    /// Copies the text if it is borrowed.
    pub fn into_owned(self) -> Locator<'static> {
        Locator(Cow::Owned(self.0.into_owned()))
    }

    /// For text that is known to have a scheme.
    pub(crate) const fn known(text: &'a str) -> Self {
        Self(Cow::Borrowed(text))
    }
}

impl fmt::Display for Locator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Most references are web addresses with no escape or dot segment, which one pass can tell.
#[inline]
fn is_plain_web_address(reference: &str) -> bool {
    let bytes = reference.as_bytes();
    (bytes.starts_with(b"http://") || bytes.starts_with(b"https://"))
        && !any_pair(&bytes[..bytes.len() - 1], &bytes[1..], |a, b| {
            (a == b'/') & (b == b'.') | (b == b'%')
        })
}

fn before_fragment(text: &str) -> &str {
    &text[..memchr::memchr(b'#', text.as_bytes()).unwrap_or(text.len())]
}

/// The position of the colon that ends the scheme.
fn scheme_end(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let end = bytes
        .iter()
        .position(|b| !(b.is_ascii_alphanumeric() || matches!(b, b'+' | b'-' | b'.')))?;
    (bytes[end] == b':' && bytes[0].is_ascii_alphabetic()).then_some(end)
}

fn may_hold_dot_segment(after_scheme: &str) -> bool {
    match after_scheme.as_bytes() {
        [] => false,
        [b'.', ..] => true,
        bytes => any_pair(&bytes[..bytes.len() - 1], &bytes[1..], |a, b| {
            (a == b'/') & (b == b'.')
        }),
    }
}

/// Decodes every escape but those for which `keep`, given the text after the `%`, holds.
fn decode(text: &str, keep: impl Fn(&[u8]) -> bool) -> Result<Cow<'_, str>, LocatorError> {
    if !any_byte(text, |byte| byte == b'%') {
        return Ok(Cow::Borrowed(text));
    }
    let mut decoded = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    while let [byte, after @ ..] = rest {
        rest = after;
        if *byte != b'%' || keep(after) {
            decoded.push(*byte);
            continue;
        }
        let digit = |at: usize| char::from(*after.get(at)?).to_digit(16);
        let (Some(high), Some(low)) = (digit(0), digit(1)) else {
            return Err(LocatorError::StrayPercent(text.to_owned()));
        };
        decoded.push((high * 16 + low) as u8);
        rest = &after[2..];
    }
    String::from_utf8(decoded)
        .map(Cow::Owned)
        .map_err(|_| LocatorError::NotUtf8(text.to_owned()))
}

/// The five components of RFC 3986, each with its delimiter, and empty if absent.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    pub(crate) scheme: &'a str,
    pub(crate) authority: &'a str,
    pub(crate) path: &'a str,
    query: &'a str,
    fragment: &'a str,
}

impl<'a> Parts<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        let (text, fragment) = text.split_at(before_fragment(text).len());
        let (text, query) = text.split_at(text.find('?').unwrap_or(text.len()));
        let (scheme, text) = text.split_at(scheme_end(text).map_or(0, |end| end + 1));
        let authority_end = text
            .strip_prefix("//")
            .map_or(0, |rest| 2 + rest.find('/').unwrap_or(rest.len()));
        let (authority, path) = text.split_at(authority_end);
        Self {
            scheme,
            authority,
            path,
            query,
            fragment,
        }
    }
}

/// RFC 3986, section 5.2.2.
fn join(base: Parts<'_>, reference: Parts<'_>) -> String {
    let mut target = reference;
    let mut path = Cow::Borrowed(reference.path);
    if reference.scheme.is_empty() {
        target.scheme = base.scheme;
        if reference.authority.is_empty() {
            target.authority = base.authority;
            if reference.path.is_empty() {
                let query = if reference.query.is_empty() {
                    base.query
                } else {
                    reference.query
                };
                return [
                    base.scheme,
                    base.authority,
                    base.path,
                    query,
                    reference.fragment,
                ]
                .concat();
            }
            if !reference.path.starts_with('/') {
                let folder = match base.path.rfind('/') {
                    Some(slash) => &base.path[..=slash],
                    None if base.authority.is_empty() => "",
                    None => "/",
                };
                path = Cow::Owned([folder, reference.path].concat());
            }
        }
    }
    let path = remove_dot_segments(&path);
    [
        target.scheme,
        target.authority,
        &path,
        target.query,
        target.fragment,
    ]
    .concat()
}

/// RFC 3986, section 5.2.4.
fn remove_dot_segments(mut input: &str) -> String {
    let mut output = String::with_capacity(input.len());
    while !input.is_empty() {
        let start = usize::from(input.starts_with('/'));
        let end = input[start..]
            .find('/')
            .map_or(input.len(), |at| at + start);
        let (segment, rest) = input.split_at(end);
        input = match segment {
            "." | ".." => rest.get(1..).unwrap_or(""),
            "/." | "/.." => {
                if segment == "/.." {
                    output.truncate(output.rfind('/').unwrap_or(0));
                }
                if rest.is_empty() { "/" } else { rest }
            }
            _ => {
                output.push_str(segment);
                rest
            }
        };
    }
    output
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_resolve_by_rfc_3986() {
        let base = Locator::new("http://host/one/two/doc?q#f").unwrap();
        for (reference, expected) in [
            ("", "http://host/one/two/doc?q"),
            ("#x", "http://host/one/two/doc?q#x"),
            ("?r", "http://host/one/two/doc?r"),
            ("x", "http://host/one/two/x"),
            (".", "http://host/one/two/"),
            ("../x/.", "http://host/one/x/"),
            ("../../../../x", "http://host/x"),
            ("/./x/..", "http://host/"),
            ("//other", "http://other"),
            ("x?a/../b#c/../d", "http://host/one/two/x?a/../b#c/../d"),
            ("HTTP://Host:80/a/../b", "HTTP://Host:80/b"),
            ("urn:./x", "urn:x"),
            ("a%20b+%C3%A9%2541", "http://host/one/two/a b+é%41"),
            ("é/../ü", "http://host/one/two/ü"),
        ] {
            assert_eq!(
                base.resolve(reference).unwrap().as_str(),
                expected,
                "{reference}"
            );
        }
    }

    #[test]
    fn malformed_escapes_are_errors() {
        let base = Locator::new("urn:x").unwrap();
        assert!(matches!(
            base.resolve("100%"),
            Err(LocatorError::StrayPercent(_))
        ));
        assert!(matches!(
            base.resolve("%é1"),
            Err(LocatorError::StrayPercent(_))
        ));
        assert!(matches!(base.resolve("%E9"), Err(LocatorError::NotUtf8(_))));
    }

    #[test]
    fn a_document_keeps_the_escapes_that_would_cut_its_path() {
        let document = Locator::for_document("file:///a%20b/c%23/100%25/%2523/m").unwrap();
        assert_eq!(document.as_str(), "file:///a b/c%23/100%/%2523/m");
    }
}

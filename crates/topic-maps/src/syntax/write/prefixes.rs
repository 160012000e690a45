//! Prefixes for the namespaces of a map's identifiers.

use canon::Identity;
use foldhash::HashMap;
use indexmap::IndexMap;

pub(super) const XSD: &str = "http://www.w3.org/2001/XMLSchema#";
const MODEL: &str = "http://psi.topicmaps.org/iso13250/model/";

/// LTM declares a prefix for subject identifiers or for subject locators, so the kind is in the key.
#[derive(Default)]
pub(super) struct Prefixes<'m> {
    declared: IndexMap<(Identity, &'m str), String>,
    uses_of_word: HashMap<String, usize>,
}

impl<'m> Prefixes<'m> {
    /// The prefix of `namespace`, which is declared if it is new.
    pub(super) fn declare(&mut self, kind: Identity, namespace: &'m str) -> &str {
        self.declared.entry((kind, namespace)).or_insert_with(|| {
            let word = word_for(namespace);
            let uses = self.uses_of_word.entry(word.clone()).or_default();
            *uses += 1;
            match *uses {
                1 => word,
                number => format!("{word}{number}"),
            }
        })
    }

    pub(super) fn get(&self, kind: Identity, namespace: &'m str) -> Option<&str> {
        self.declared.get(&(kind, namespace)).map(String::as_str)
    }

    /// Each prefix with its kind and namespace, in the order of declaration.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, Identity, &'m str)> {
        (self.declared.iter())
            .map(|(&(kind, namespace), prefix)| (prefix.as_str(), kind, namespace))
    }
}

/// Splits `locator` into a namespace and the longest name that it ends in.
pub(super) fn split(
    locator: &str,
    is_start: fn(char) -> bool,
    is_part: fn(char) -> bool,
) -> Option<(&str, &str)> {
    let tail = locator.trim_end_matches(is_part).len();
    Some(locator.split_at(tail + locator[tail..].find(is_start)?))
}

/// Suggests a prefix for `namespace`. It is never a keyword or `tm`, and has only letters, so that
/// a number can be added to tell two apart.
fn word_for(namespace: &str) -> String {
    match namespace {
        XSD => "xsd".to_owned(),
        MODEL => "iso".to_owned(),
        _ => (namespace.split_once(':').map_or("", |(_, rest)| rest))
            .rsplit(|c: char| !c.is_ascii_alphabetic())
            .filter(|word| (4..=12).contains(&word.len()))
            .map(str::to_ascii_lowercase)
            .find(|word| !word.starts_with("xml"))
            .unwrap_or_else(|| "ns".to_owned()),
    }
}

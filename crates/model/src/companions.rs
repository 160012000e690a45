//! Which neighbours an input may include: those whose names it mentions, and theirs in turn.
//!
//! Handing over the whole folder would be slow, and would tell `in/` from `invalid/`. Looking for
//! names needs no parser, so it works for every syntax and for inputs that are broken.

use std::borrow::Cow;
use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use percent_encoding::percent_decode;

use super::Question;
use super::outside::unescaped;

/// Files by their paths relative to the input's folder.
pub struct Companions<'a>(BTreeMap<&'a str, Cow<'a, [u8]>>);

impl<'a> Companions<'a> {
    pub fn of(question: &'a Question<'_>) -> Self {
        let (names, index) = (question.neighbours.names(), question.neighbours.index());
        let mut found = BTreeMap::new();
        let mut unsearched = vec![searchable(question.content)];
        while let Some(text) = unsearched.pop() {
            for name in index.mentioned_in(&text).map(|position| &names[position]) {
                if name == question.name || found.contains_key(name.as_str()) {
                    continue;
                }
                // What cannot be read is missing for the reference engine too.
                if let Ok(content) = question.neighbours.read(name) {
                    unsearched.push(searchable(&content));
                    found.insert(name.as_str(), content);
                }
            }
        }
        Self(found)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(name, content)| (*name, &**content))
    }
}

/// The ASCII text of a document in any encoding, as written and with its escapes decoded.
fn searchable(content: &[u8]) -> String {
    let mut text = ascii(content.iter().copied());
    if text.contains('\\') || text.contains("&#") {
        let decoded = unescaped(&text).into_owned();
        text = [text, decoded].join("\n");
    }
    if text.contains('%') {
        let decoded = ascii(percent_decode(text.as_bytes()));
        text = [text, decoded].join("\n");
    }
    text
}

/// Without its NULs, UTF-16 reads as ASCII.
fn ascii(bytes: impl Iterator<Item = u8>) -> String {
    bytes
        .filter(|&byte| byte != 0 && byte.is_ascii())
        .map(char::from)
        .collect()
}

/// A folder's names, prepared so that a case costs no more among thousands of others.
#[derive(Debug, Clone, Default)]
pub struct NameIndex {
    /// The names that can be spelled in only one way, with their positions.
    plain: HashMap<String, usize>,
    /// Finds the plain parts of the other names, since the rest has many spellings.
    parts: Option<AhoCorasick>,
    /// The numbers of each such name's parts and its position, under the number of its rarest part.
    special: HashMap<Option<usize>, Vec<(Vec<usize>, usize)>>,
}

impl NameIndex {
    pub fn of(names: &[String]) -> Self {
        let (mut index, mut special) = (Self::default(), Vec::new());
        let mut uses = IndexMap::<&str, usize>::new();
        for (position, path) in names.iter().enumerate() {
            if !path.contains(is_special) {
                index.plain.insert(path.clone(), position);
                continue;
            }
            let name = path.rsplit('/').next().unwrap_or(path);
            let parts = name.split(is_special).filter(|part| !part.is_empty());
            let numbers = parts.map(|part| {
                let entry = uses.entry(part);
                let number = entry.index();
                *entry.or_default() += 1;
                number
            });
            special.push((Vec::from_iter(numbers), position));
        }
        for (parts, position) in special {
            let rarest = parts.iter().copied().min_by_key(|&part| uses[part]);
            index
                .special
                .entry(rarest)
                .or_default()
                .push((parts, position));
        }
        index.parts = (!uses.is_empty())
            .then(|| AhoCorasick::new(uses.keys()).expect("a folder's names fit in 2 GiB"));
        index
    }

    /// The positions of the names that a text mentions, perhaps repeated.
    fn mentioned_in(&self, text: &str) -> impl Iterator<Item = usize> {
        let words = text
            .split(is_special)
            .flat_map(|word| [word, word.trim_end_matches('.')]);
        let found = self
            .parts
            .iter()
            .flat_map(|parts| parts.find_overlapping_iter(text));
        let found: HashSet<_> = found.map(|part| part.pattern().as_usize()).collect();
        let rarest = found.iter().copied().map(Some).chain([None]);
        let special = (rarest.filter_map(|part| self.special.get(&part)).flatten())
            .filter(|(parts, _)| parts.iter().all(|part| found.contains(part)))
            .map(|(_, position)| position);
        let plain = words.filter_map(|word| self.plain.get(word));
        plain.chain(Vec::from_iter(special)).copied()
    }
}

fn is_special(c: char) -> bool {
    !c.is_ascii_alphanumeric() && !matches!(c, '.' | '-' | '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mentions(content: &[u8], name: &str) -> bool {
        NameIndex::of(&[name.to_owned()])
            .mentioned_in(&searchable(content))
            .next()
            .is_some()
    }

    #[test]
    fn a_name_is_found_however_it_is_spelled() {
        let utf16: Vec<u8> = "<café au lait.sub>"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for content in [
            "%include <sub/café au lait.sub>".as_bytes(),
            b"caf\xe9 au lait.sub",
            b"%63af%C3%A9%20au%20lait%2Esub",
            br"caf\u00e9+au+l\u0061it.sub",
            b"caf&#233; &#x61;u lait&#46;sub",
            &utf16,
        ] {
            assert!(mentions(content, "sub/café au lait.sub"), "{content:?}");
            assert!(mentions(content, "lait.sub"), "{content:?}");
            assert!(!mentions(content, "thé au lait.sub"), "{content:?}");
            assert!(!mentions(content, "it.sub"), "{content:?}");
        }
    }
}

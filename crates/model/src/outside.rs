//! Whether a case could make an engine read a file outside its folder.
//!
//! An engine's parser is not ours: it may go on after an error, and may fetch what ours leaves
//! alone. So this parses nothing, and looks for the words wherever they stand.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};

use crate::{Companions, Given, Neighbours, Question};
use base::files::unpacked;

/// A quoted value in XML, with its quotation marks.
const LITERAL: &str = r#"(?:"[^"]*"|'[^']*')"#;
/// How often escapes are decoded, since each may spell another.
const DEEPEST_ESCAPE: usize = 64;
/// How much entities may add to a text before the search gives up.
const MOST_GROWTH: usize = 1 << 20;
const MOST_PARAMETER_ENTITIES: usize = 256;

/// Something in a document that an engine may follow.
pub enum Link {
    /// A file, or an address on the network, which is the engine's to refuse.
    Document(String),
    /// The same for an external entity, which is quoted as it is and so must be the case's own file.
    Entity(String),
    /// A general entity that counts only if the case refers to it. It is either unparsed, which XML
    /// forbids a parser to read, or on the network, where reading it too early shows no local file.
    IfReferenced { name: String, target: String },
    /// The name in a reference to a general entity.
    Reference(String),
    /// A file in the case's folder, whose own links count too.
    Inside,
    /// A text that is too well hidden to tell what it names.
    Obscure(&'static str),
}

/// Why the question must not be asked, if `links_in` finds a link that leaves the case's folder in
/// one of its files.
pub fn search(question: &Question<'_>, links_in: &dyn Fn(&str) -> Vec<Link>) -> Option<String> {
    let mut files = vec![(question.name, question.content, question.base)];
    for input in question.inputs.iter().skip(1) {
        if let Given::File(name, content) = &input.content {
            files.push((name, content, input.base.as_deref()));
        }
    }
    let mut searched = Vec::new();
    for (name, content, base) in files {
        searched.push((name, base, links_of(content, links_in)));
    }
    let mut links = searched.iter().flat_map(|it| &it.2);
    if links.all(|it| matches!(it, Link::Reference(_))) {
        return None;
    }
    let companions = Companions::of(question);
    for (name, content) in companions.iter() {
        searched.push((name, question.base, links_of(content, links_in)));
    }
    let mut referenced = HashSet::new();
    for link in searched.iter().flat_map(|it| &it.2) {
        if let Link::Reference(name) = link {
            referenced.insert(name.as_str());
        }
    }
    let is_referenced = |name: &str| referenced.contains(name);
    searched
        .iter()
        .find_map(|(name, base, links)| objection(name, *base, links, &is_referenced))
}

/// The same for the links that any XML document may have, whatever its vocabulary.
pub(super) fn search_xml(question: &Question<'_>) -> Option<String> {
    let mut is_xml = ["xml", "xtm"].iter().any(|it| question.syntax.contains(it));
    is_xml |= may_be_xml(question.content);
    for input in question.inputs {
        match &input.content {
            Given::File(_, content) => is_xml |= may_be_xml(content),
            Given::Folder(folder) => {
                if let Some(why) = folder.reaches_outside() {
                    return Some(why);
                }
            }
        }
    }
    is_xml.then(|| search(question, &xml_links))?
}

/// The same for the XML documents in a folder that an engine is given whole.
pub fn search_folder(folder: &(impl Neighbours + ?Sized)) -> Option<String> {
    for name in folder.names() {
        if let Ok(content) = folder.read(name)
            && may_be_xml(&content)
            && let Some(why) = objection(name, None, &links_of(&content, &xml_links), &|_| true)
        {
            return Some(why);
        }
    }
    None
}

/// The values of all attributes of the elements called `element`, in any namespace.
pub fn attributes_of(element: &str, text: &str) -> Vec<String> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r#"^\s(?:[^<>"']|{LITERAL})*"#)));
    static VALUE: LazyLock<Regex> = LazyLock::new(|| regex(LITERAL));
    let mut values = Vec::new();
    for (at, _) in text.match_indices(element) {
        // A declaration of the element's attributes may give them default values.
        let before = &text[..at];
        if !before.ends_with(['<', ':']) && !before.trim_end().ends_with("<!ATTLIST") {
            continue;
        }
        if let Some(tag) = TAG.find(&text[at + element.len()..]) {
            for value in VALUE.find_iter(tag.as_str()) {
                values.push(with_general_entities(unquoted(value.as_str()), text));
            }
        }
    }
    values
}

/// The values of `xml:base`, each of which may move a relative link out of the folder.
pub fn xml_bases(text: &str) -> Vec<String> {
    static BASE: LazyLock<Regex> =
        LazyLock::new(|| regex(&format!(r#"xml:base[^<>"']*({LITERAL})"#)));
    let mut bases = Vec::new();
    for found in overlapping(&BASE, text) {
        bases.push(with_general_entities(unquoted(&found[1]), text));
    }
    bases
}

/// External entities, external DTDs and XInclude.
pub fn xml_links(text: &str) -> Vec<Link> {
    static EXTERNAL: LazyLock<Regex> = LazyLock::new(|| {
        regex(&format!(
            r#"(?i)<!(ENTITY|DOCTYPE)[^<>"']*?(?:SYSTEM|PUBLIC\s*{LITERAL})\s*({LITERAL})"#
        ))
    });
    static IF_REFERENCED: LazyLock<Regex> = LazyLock::new(|| {
        let name = r#"[^\s%&;"'<>]+"#;
        let unparsed = format!(r"{LITERAL}\s+NDATA\s+{name}");
        let on_network = r#""https?://[^"]*"|'https?://[^']*'"#;
        regex(&format!(
            r"^<!ENTITY\s+({name})\s+(?:SYSTEM|PUBLIC\s+{LITERAL})\s+(?:{unparsed}|{on_network})\s*>"
        ))
    });
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| regex(r#"&([^\s&;#"'<>]+)"#));
    // A parameter entity that is left after expansion has its value in another file.
    static UNRESOLVED: LazyLock<Regex> = LazyLock::new(|| {
        let reference = r#"%[^\s%;"'<>]+;"#;
        let in_identifier =
            format!(r#"[^<>"']*(?:PUBLIC\s*{LITERAL}\s*|SYSTEM\s*["'][^"']*)?{reference}"#);
        regex(&format!(
            r#"<!ENTITY{in_identifier}|<!?[A-Z]*{reference}|{reference}[A-Z!]*\s[^<>"']*SYSTEM"#
        ))
    });
    let mut texts = vec![text];
    let expanded = with_parameter_entities(text);
    match &expanded {
        Ok(Cow::Owned(expanded)) => texts.push(expanded),
        Ok(Cow::Borrowed(_)) => {}
        Err(what) => return vec![Link::Obscure(what)],
    }
    let mut links = Vec::new();
    for text in texts {
        for found in overlapping(&EXTERNAL, text) {
            let target = unquoted(&found[2]).to_owned();
            links.push(
                match IF_REFERENCED.captures(&text[found.get_match().start()..]) {
                    Some(entity) => Link::IfReferenced {
                        name: entity[1].to_owned(),
                        target,
                    },
                    None if found[1].eq_ignore_ascii_case("ENTITY") => Link::Entity(target),
                    None => Link::Document(target),
                },
            );
        }
        let references = REFERENCE.find_iter(text).map(|it| &it.as_str()[1..]);
        let names = HashSet::<&str>::from_iter(references);
        links.extend(names.into_iter().map(|it| Link::Reference(it.to_owned())));
    }
    if UNRESOLVED.is_match(expanded.as_deref().unwrap_or_default()) {
        links.push(Link::Obscure("a declaration that another file completes"));
    }
    if text.contains("/XInclude") {
        let targets = [attributes_of("include", text), xml_bases(text)].concat();
        links.extend(targets.into_iter().map(Link::Document));
    }
    links
}

/// Whether a reference is an absolute path, climbs with `..`, or has the scheme of local files.
pub fn is_local_path(target: &str) -> bool {
    let target = plain(target);
    target.starts_with('/') && !target.starts_with("//")
        || target.starts_with("file:")
        || target.split('/').any(|part| part == "..")
}

fn objection(
    name: &str,
    base: Option<&str>,
    links: &[Link],
    is_referenced: &dyn Fn(&str) -> bool,
) -> Option<String> {
    const RULE: &str = "a case can include only files in its own folder or below it";
    // Under such a base even a relative link is not resolved in the case's folder.
    let has_local_base = base.is_some_and(is_local_path);
    for link in links {
        let (target, allows_network) = match link {
            Link::Document(target) => (target, true),
            Link::Entity(target) => (target, false),
            Link::IfReferenced { name, target } if is_referenced(name) => (target, false),
            Link::IfReferenced { .. } | Link::Reference(_) => continue,
            Link::Inside if has_local_base => (&base?.to_owned(), true),
            Link::Inside => continue,
            Link::Obscure(what) => {
                return Some(format!(
                    "{name} has {what}, and so may name a file outside the case's folder; {RULE}"
                ));
            }
        };
        if has_local_base || leaves_folder(name, target, allows_network) {
            let target = base::text::clipped(target, 200);
            return Some(format!(
                "{name} names a file outside the case's folder, `{target}`; {RULE}"
            ));
        }
    }
    None
}

/// Whether `target`, as the file at the relative path `from` names it, lies outside.
fn leaves_folder(from: &str, target: &str, allows_network: bool) -> bool {
    static SCHEME: LazyLock<Regex> = LazyLock::new(|| regex(r"^([a-z][a-z0-9+.-]*):(.*)"));
    let target = plain(target);
    let path = match SCHEME.captures(&target).map(|it| it.extract().1) {
        Some(["http" | "https", _]) => return !allows_network,
        Some(["urn", _]) => return false,
        Some(["file", path]) => path,
        Some(_) => return true,
        None => &target,
    };
    let mut depth = from.matches('/').count();
    for part in path.split('/') {
        match part {
            ".." if depth == 0 => return true,
            ".." => depth -= 1,
            "" | "." => {}
            _ => depth += 1,
        }
    }
    path.starts_with('/')
}

/// A reference as the most forgiving of engines would read it.
fn plain(target: &str) -> String {
    let decoded = percent_decode_str(target).decode_utf8_lossy();
    let decoded = decoded.trim().replace(char::is_control, "");
    decoded.replace('\\', "/").to_lowercase()
}

/// Whether an engine that guesses the syntax might take this for XML.
pub fn may_be_xml(content: &[u8]) -> bool {
    static START: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
        // A byte order mark may come first. The last branch is `<?xm` in EBCDIC.
        let pattern = r"(?-u)^(?:[\s\x00\x80-\xFF]*<\x00*(?:[?!]|[^<>]*[\s\x00])|\x4C\x6F\xA7\x94)";
        regex::bytes::Regex::new(pattern).expect("the pattern is valid")
    });
    unpacked(content).is_some_and(|content| START.is_match(&content))
}

/// The links in a file, as it is written and at each step of decoding its escapes.
pub fn links_of(content: &[u8], links_in: &dyn Fn(&str) -> Vec<Link>) -> Vec<Link> {
    static HIDING: LazyLock<Regex> = LazyLock::new(|| {
        let declaration = r#"(?:<\?xml[^>]*encoding\s*=|%encoding|\A\W*?@)\s*["']"#;
        // With Unicode's word boundaries, a text that is not ASCII would take many times as long.
        let names = r"(?:x-|cs)?(?:(?:unicode-?1-?1-?)?utf-?7|ebcdic|(?:ibm|cp)-?(?:0*37|500|0?1047|0?114\d)(?-u:\b)|hz|scsu|bocu)";
        regex(&format!("(?i){declaration}{names}"))
    });
    let Some(content) = unpacked(content) else {
        return vec![Link::Obscure("too much gzip data to search")];
    };
    let mut text = legible(&content);
    if content.starts_with(b"\x4C\x6F\xA7\x94") || HIDING.is_match(&text) {
        return vec![Link::Obscure("an encoding that cannot be searched")];
    }
    let mut links = Vec::new();
    for _ in 0..DEEPEST_ESCAPE {
        links.extend(links_in(&text));
        match unescaped(&text) {
            Cow::Owned(decoded) if decoded != text => text = decoded.into(),
            _ => return links,
        }
    }
    vec![Link::Obscure("escapes that are nested too deeply")]
}

/// A document as text, of which only the ASCII characters are sure to be right.
fn legible(content: &[u8]) -> Cow<'_, str> {
    static SHIFT: LazyLock<Regex> = LazyLock::new(|| regex(r"\x1B[$(][()]?[@-Z]|[\x0E\x0F]"));
    let (width, is_big_endian) = match content {
        [0, 0, _, _, ..] => (4, true),
        [_, _, 0, 0, ..] => (4, false),
        [0xFE, 0xFF, ..] | [0, _, ..] => (2, true),
        [0xFF, 0xFE, ..] | [_, 0, ..] => (2, false),
        // ISO 2022 may shift between character sets in the middle of a word.
        _ if content.contains(&0x1B) => {
            let text = String::from_utf8_lossy(content);
            return SHIFT.replace_all(&text, "").into_owned().into();
        }
        _ => return String::from_utf8_lossy(content),
    };
    let mut text = String::new();
    for unit in content.chunks_exact(width) {
        let mut unit = unit.to_vec();
        if is_big_endian {
            unit.reverse();
        }
        let is_ascii = unit[0].is_ascii() && unit[1..].iter().all(|&byte| byte == 0);
        text.push(if is_ascii { unit[0].into() } else { '\u{FFFD}' });
    }
    // An XML declaration may go on to name an encoding of single bytes.
    (text + "\n" + &String::from_utf8_lossy(content)).into()
}

/// Decodes XML's character references, and the `\u` of CTM, LTM and SPARQL.
pub(super) fn unescaped(text: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\\u([[:xdigit:]]{4})|\\U((?:0000)[[:xdigit:]]{4}|[[:xdigit:]]{6})|&#x([[:xdigit:]]+);|&#([0-9]+);",
        )
    });
    ESCAPE.replace_all(text, |escape: &Captures<'_>| {
        let code = match (1..=3).find_map(|group| escape.get(group)) {
            Some(hexadecimal) => u32::from_str_radix(hexadecimal.as_str(), 16),
            None => escape[4].parse(),
        };
        String::from_iter(code.ok().and_then(char::from_u32))
    })
}

/// The text with its parameter entities expanded, since they can put a declaration together.
fn with_parameter_entities(text: &str) -> Result<Cow<'_, str>, &'static str> {
    const TOO_MANY: &str = "too many parameter entities to search";
    let limit = text.len() + MOST_GROWTH;
    let mut text = Cow::Borrowed(text);
    let mut expanded = HashSet::new();
    while expanded.len() < MOST_PARAMETER_ENTITIES {
        let mut declared = parameter_entities(&text);
        declared.retain(|(reference, _)| !expanded.contains(reference));
        let Some((reference, value)) = declared.iter().find(|it| text.contains(&it.0)) else {
            return Ok(text);
        };
        // A declaration may stand in a comment, so the first value need not be the one that counts.
        // Where that matters, the text is searched with each.
        let mut values = BTreeSet::from([value]);
        if is_part_of_declaration(reference, &text) {
            values.extend(
                declared
                    .iter()
                    .filter(|it| it.0 == *reference)
                    .map(|it| &it.1),
            );
        }
        let mut versions = String::new();
        for value in values {
            if versions.len() + text.len() + text.matches(reference).count() * value.len() > limit {
                return Err(TOO_MANY);
            }
            versions += &text.replace(reference, value);
        }
        text = versions.into();
        expanded.insert(reference.clone());
    }
    Err(TOO_MANY)
}

/// The reference to each internal parameter entity, and its value.
fn parameter_entities(text: &str) -> Vec<(String, String)> {
    static DECLARATION: LazyLock<Regex> =
        LazyLock::new(|| regex(&format!(r#"<!ENTITY\s+%\s+([^\s"']+)\s+({LITERAL})"#)));
    let mut declared = Vec::new();
    for found in overlapping(&DECLARATION, text) {
        declared.push((format!("%{};", &found[1]), unquoted(&found[2]).to_owned()));
    }
    declared
}

/// Whether a reference stands inside the declaration of an entity.
fn is_part_of_declaration(reference: &str, text: &str) -> bool {
    static DECLARATION: LazyLock<Regex> =
        LazyLock::new(|| regex(&format!(r#"<!ENTITY(?:[^<>"']|{LITERAL})*"#)));
    let declarations = overlapping(&DECLARATION, text);
    declarations.iter().any(|it| it[0].contains(reference))
}

/// An attribute's value with the entities that `text` declares filled in.
fn with_general_entities(value: &str, text: &str) -> String {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| regex(r"&([^\s&;#]+);"));
    let mut value = value.to_owned();
    for _ in 0..DEEPEST_ESCAPE {
        let Some(reference) = REFERENCE.captures(&value) else {
            return value;
        };
        let name = regex::escape(&reference[1]);
        let declared = Regex::new(&format!(r"<!ENTITY\s+{name}\s+({LITERAL})")).ok();
        let declared = declared.and_then(|it| it.captures(text));
        let meaning = declared.as_ref().map_or("_", |it| unquoted(&it[1]));
        let range = reference.get_match().range();
        value.replace_range(range, meaning);
    }
    // What is still hidden now counts as an absolute path.
    format!("/{value}")
}

/// Every match, also one that starts within another: a quotation mark in a comment must not hide
/// the declaration after it. The pattern starts with an ASCII character.
fn overlapping<'t>(pattern: &Regex, text: &'t str) -> Vec<Captures<'t>> {
    let (mut all, mut from) = (Vec::new(), 0);
    while let Some(found) = pattern.captures_at(text, from) {
        from = found.get_match().start() + 1;
        all.push(found);
    }
    all
}

fn unquoted(literal: &str) -> &str {
    &literal[1..literal.len() - 1]
}

/// Compiles a pattern that is written in the source, and so cannot be invalid.
pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

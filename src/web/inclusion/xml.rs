//! How XML names another document.

use std::sync::LazyLock;

use regex::Regex;

use super::words;
use model::outside::{self, Link, regex};

/// An external DTD or entity, XInclude, or a schema. A DTD within the document is harmless.
pub(super) fn link(text: &str) -> Option<String> {
    static OTHERS: LazyLock<Regex> = LazyLock::new(|| {
        // A parameter entity can put any declaration together, and a general one XInclude's namespace.
        let include = r"(?s:XInclude|<!ENTITY).*<(?:[^\s<>]*:)?include[\s/>]";
        regex(&format!(
            r"(?s)<!ENTITY\s*%\s*\S*|{include}|[sS]chemaLocation"
        ))
    });
    let mut links = outside::xml_links(text).into_iter();
    let external = links.find_map(|link| match link {
        Link::Document(target) | Link::Entity(target) | Link::IfReferenced { target, .. } => {
            Some(target)
        }
        Link::Obscure(what) => Some(what.to_owned()),
        Link::Reference(_) | Link::Inside => None,
    });
    external.or_else(|| words(&OTHERS, text))
}

/// The same in another syntax, if the text has a type whose literals an engine may parse as XML.
pub(super) fn link_in_literal(text: &str) -> Option<String> {
    let has_xml = text.contains("XMLLiteral") || text.contains("anyType");
    has_xml.then(|| link(&text.replace("\\\"", "\"").replace("\\'", "'")))?
}

pub(super) fn link_in_xtm(text: &str) -> Option<String> {
    static LINK: LazyLock<Regex> = LazyLock::new(|| {
        let merge = r"<(?:[^\s<>]*:)?mergeMap";
        // XTM 1.0 merges in the document that a reference points to.
        let reference = r#"topicRef\s(?:[^<>"']|"[^"]*"|'[^']*')*?href\s*=\s*["'][^#][^\s>]*"#;
        // A DTD can give a reference its target, and a base can move it to another document.
        let moved = r"<!ATTLIST|xml:base";
        regex(&format!("(?i){merge}|{reference}|{moved}"))
    });
    words(&LINK, text)
}

//! What the XML layer must know of XTM.

use base::xml::{Default, Dialect, Order};

pub(super) const DIALECT: Dialect<'static> = Dialect {
    order: Some(&ORDER),
    defaults,
    ..Dialect::PLAIN
};

/// One order fits the content models of every element, in every version.
#[rustfmt::skip]
const ORDER: Order = Order {
    root: "topicMap",
    parents: &["topic", "name", "baseName", "variant", "occurrence", "association", "role", "member"],
    children: &[
        &["reifier"],
        &["itemIdentity", "subjectIdentifier", "subjectLocator"],
        &["instanceOf", "type", "roleSpec"],
        &["subjectIdentity", "scope", "parameters"],
        &["value", "baseNameString", "variantName", "resourceRef", "resourceData", "topicRef",
          "subjectIndicatorRef", "subjectIdentifierRef", "subjectLocatorRef"],
        &["name", "baseName", "variant", "occurrence", "role", "member"],
    ],
};

/// The DTD of XTM 1.0 fixes the namespaces, so a document that names it need not declare them.
fn defaults(public: &str, system: &str) -> &'static [Default] {
    let public = Vec::from_iter(public.split_ascii_whitespace()).join(" ");
    let is_standard = public == "-//TopicMaps.Org//DTD XML Topic Map (XTM) 1.0//EN"
        || system.rsplit(['/', '\\', ':']).next() == Some("xtm1.dtd");
    match is_standard {
        true => &[
            ["topicMap", "xmlns", super::NAMESPACE_1],
            ["topicMap", "xmlns:xlink", super::v1::XLINK],
        ],
        false => &[],
    }
}

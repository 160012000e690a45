//! The readers of XTM 1.0, 2.0 and 2.1. The document says which it is.

pub(super) mod core;
mod dialect;
mod pieces;
mod post_processing;
mod v1;
mod v2;

use canon::{Locator, TopicId};

use self::post_processing::Postponed;
pub(super) use self::post_processing::post_process;
use super::document::{Document, Mode};
use super::load::{Grammar, Load};
use base::fault::{Position, Result};
use base::xml::{self, Event};

pub(super) const GRAMMAR: Grammar = Grammar {
    encoding: xml::ENCODING,
    read: |load, document| {
        if load.is_in_main_document()
            && let Some(builder) = pieces::read(document, load.budget, pieces::SIZE)
        {
            load.builder = builder;
            return Ok(());
        }
        read(load, document, &[])
    },
};

const NAMESPACE_1: &str = "http://www.topicmaps.org/xtm/1.0/";
const NAMESPACE_2: &str = "http://www.topicmaps.org/xtm/";
pub(super) const NAMESPACES: [&str; 2] = [NAMESPACE_1, NAMESPACE_2];

/// `themes` are those that XTM 1.0's `mergeMap` adds to every statement.
fn read<'a>(load: &mut Load<'a>, document: &'a Document<'a>, themes: &[TopicId]) -> Result<()> {
    document.read_xml(dialect::DIALECT, load.budget, |xml| {
        let root = xml.element;
        let namespace = xml.namespaces.intern(NAMESPACE_2);
        xml.use_vocabulary(namespace);
        if xml.is_in("topicMap") {
            return v2::topic_map(load, document, xml, themes);
        }
        // In XTM 1.0 a map may stand anywhere in other XML.
        let (namespace, mut has_map) = (xml.namespaces.intern(NAMESPACE_1), false);
        xml.use_vocabulary(namespace);
        let mut bases = v1::Bases::default();
        let mut event = Event::Start;
        loop {
            if matches!(event, Event::Start) {
                bases.enter(xml, document)?;
                if xml.is_in("topicMap") {
                    if document.mode == Mode::Dump {
                        return Err(xml.element.at.syntax(
                            "the output cannot be XTM 1.0, since the kit would have to convert it to the data model; print XTM 2.1 or JTM",
                        ));
                    }
                    has_map = true;
                    v1::topic_map(load, document, xml, themes, &mut bases)?;
                }
            }
            if xml.depth() == 0 {
                break;
            }
            event = xml.next()?;
        }
        if has_map {
            return Ok(());
        }
        Err(root.at.syntax(format!(
            "expected <topicMap> in the namespace <{NAMESPACE_2}> or <{NAMESPACE_1}>, found <{}> in {}",
            root.qualified,
            match xml.namespaces.iri(root.namespace) {
                "" => "no namespace".to_owned(),
                iri => format!("<{iri}>"),
            }
        )))
    })
}

/// Merges in a document for another syntax, which adds no themes.
pub(super) fn merge(load: &mut Load<'_>, target: &Locator<'_>, at: Position) -> Result<()> {
    merge_map(load, target, &[], at)
}

/// Merges in a document, unless that has been done with the same themes.
fn merge_map(
    load: &mut Load<'_>,
    target: &Locator<'_>,
    themes: &[TopicId],
    at: Position,
) -> Result<()> {
    if !load.state::<Postponed>().is_first_merge(target, themes) {
        return Ok(());
    }
    load.follow(target, xml::ENCODING, at, |load, document| {
        read(load, document, themes)
    })
}

//! A second merger and canonicalizer, written from the rules and sharing no code with `canon`.
//! It is meant to be checked by eye, not to be fast, and it can be given one [`Fault`].

mod constraints;
mod fault;
mod merge;
mod model;
mod order;
mod text;
mod write;

use std::path::Path;

use cxtm::canon::Locator;
use cxtm::canon::unmerged::Unmerged;
use cxtm::syntax::{ReadError, Reader, Syntax};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

pub use fault::Fault;

/// The statements of a document as a reader reported them, before any merging.
pub struct Input {
    pub statements: Unmerged,
    /// The reifiers of maps that were merged in, which do not reify the result.
    pub reifiers_of_merged_maps: Vec<usize>,
    pub base: String,
}

impl Input {
    pub fn read(path: &Path, syntax: Syntax) -> Result<Self, ReadError> {
        let (statements, reifiers_of_merged_maps) = Reader::new().read_unmerged(path, syntax)?;
        Ok(Self {
            statements,
            reifiers_of_merged_maps,
            base: address_of(path),
        })
    }
}

/// The canonical form of `input`, or the constraint that it breaks.
pub fn canonicalize(input: &Input, fault: Fault) -> Result<String, &'static str> {
    let mut map = model::Map::of(&input.statements);
    if fault == Fault::MergedMapReifierTakenOver {
        map.meta.reifiers.extend(&input.reifiers_of_merged_maps);
    }
    if fault == Fault::ConstraintsCheckedBeforeDuplicatesGo {
        constraints::check(&map, fault)?;
    }
    merge::merge(&mut map, &input.statements.same_topics, fault);
    constraints::check(&map, fault)?;
    let text = text::Text {
        base: &input.base,
        fault,
    };
    order::sort(&mut map, text);
    Ok(write::write(&map, text))
}

fn address_of(path: &Path) -> String {
    const DELIMITERS: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?');
    let path = std::path::absolute(path).expect("the file was just read");
    let iri = format!(
        "file://{}",
        utf8_percent_encode(&path.to_string_lossy(), DELIMITERS)
    );
    Locator::for_document(&iri)
        .expect("the path is escaped")
        .as_str()
        .to_owned()
}

//! The reference engine: a [`Reader`] for every Topic Maps syntax. [`write()`] writes a map in any
//! of them, and [`diff`] explains how two canonical forms differ.
//!
//! ```
//! # use topic_maps as cxtm;
//! use cxtm::canon::Locator;
//! use cxtm::syntax::{Reader, Syntax};
//!
//! let base = Locator::for_document("file:///maps/opera.ctm")?;
//! let parsed = Reader::new().read(r#"tosca - "Tosca" ."#, &base, Syntax::Ctm)?;
//! let cxtm = parsed.map.canonicalize(&parsed.base).to_bytes();
//! assert!(String::from_utf8(cxtm)?.contains("<locator>#tosca</locator>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ctm;
pub(crate) mod cxtm;
mod document;
mod dump;
mod jtm;
mod lenient;
mod load;
mod ltm;
mod reader;
mod resolver;
mod tmxml;
#[doc(hidden)]
pub mod write;
mod xtm;

use std::path::Path;

pub use super::explain::{Diff, diff};
pub use base::{Diagnostic, Limits, ReadError, Reason};
use load::Grammar;
#[doc(hidden)]
pub use reader::Loaded;
pub use reader::{Parsed, Reader};
pub(crate) use resolver::file_path;
pub use write::{Losses, write};

/// A Topic Maps syntax. The version of an XTM or JTM document is read from the document, so the
/// versions differ only when writing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Syntax {
    /// CTM 1.0, the compact syntax.
    Ctm,
    /// XTM 1.0.
    Xtm1,
    /// XTM 2.0.
    Xtm2,
    /// XTM 2.1.
    Xtm21,
    /// LTM 1.3, the linear notation.
    Ltm,
    /// JTM 1.0.
    Jtm,
    /// JTM 1.1.
    Jtm11,
    /// TM/XML.
    TmXml,
    /// The canonical form itself.
    Cxtm,
}

/// Each syntax with its id, its file extension and its reader. An extension means the first that has it.
const SYNTAXES: &[(Syntax, &str, &str, Grammar)] = &[
    (Syntax::Ctm, "ctm", "ctm", ctm::GRAMMAR),
    (Syntax::Xtm21, "xtm21", "xtm", xtm::GRAMMAR),
    (Syntax::Xtm2, "xtm2", "xtm", xtm::GRAMMAR),
    (Syntax::Xtm1, "xtm1", "xtm", xtm::GRAMMAR),
    (Syntax::Ltm, "ltm", "ltm", ltm::GRAMMAR),
    (Syntax::Jtm, "jtm", "jtm", jtm::GRAMMAR),
    (Syntax::Jtm11, "jtm11", "jtm", jtm::GRAMMAR),
    (Syntax::TmXml, "tmxml", "xml", tmxml::GRAMMAR),
    (Syntax::Cxtm, "cxtm", "cxtm", cxtm::GRAMMAR),
];

impl Syntax {
    /// The syntax with this id or extension, in any letter case.
    pub fn from_id(id: &str) -> Option<Self> {
        let by_id = SYNTAXES.iter().find(|row| row.1.eq_ignore_ascii_case(id));
        by_id
            .or_else(|| SYNTAXES.iter().find(|row| row.2.eq_ignore_ascii_case(id)))
            .map(|row| row.0)
    }

    /// The syntax that a file's extension stands for, in any letter case and before any `.gz`.
    pub fn from_path(path: &Path) -> Option<Self> {
        let packed = path.extension()?.eq_ignore_ascii_case("gz");
        let path = if packed {
            Path::new(path.file_stem()?)
        } else {
            path
        };
        Self::from_id(path.extension()?.to_str()?)
    }

    /// The id, which is also that of the syntax's suite.
    pub fn id(self) -> &'static str {
        self.row().1
    }

    /// The usual file extension, without the dot.
    pub fn extension(self) -> &'static str {
        self.row().2
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        SYNTAXES.iter().map(|row| row.0)
    }

    /// The ids, as a list for messages.
    #[doc(hidden)]
    pub fn all_ids() -> String {
        Self::all().map(Self::id).collect::<Vec<_>>().join(", ")
    }

    fn grammar(self) -> Grammar {
        self.row().3
    }

    fn row(self) -> &'static (Self, &'static str, &'static str, Grammar) {
        SYNTAXES
            .iter()
            .find(|row| row.0 == self)
            .expect("every syntax has a row")
    }
}

//! A writer for every syntax that the kit reads.
//!
//! What is written reads back as the same map, except for the [`Losses`] that come with it. A writer
//! never stops at a loss: it writes the nearest valid document, and the caller decides.

mod ctm;
mod jtm;
mod loss;
mod ltm;
mod new_ids;
mod outline;
mod output;
mod prefixes;
mod references;
#[cfg(test)]
mod tests;
mod tmxml;
mod xml;
mod xtm1;
mod xtm2;

use std::io::{self, Write};

use canon::{Locator, TopicMap};

pub use loss::Losses;

use self::output::Output;
use self::references::References;
use super::Syntax;

/// Writes `map` in `syntax` to `out`, which needs no buffer of its own.
///
/// `base` is the locator that the map was read from. Where the syntax cannot hold all of the map,
/// the nearest valid document is written, and the [`Losses`] say what changed. If there are none,
/// reading the document at `base` gives the same canonical form.
///
/// ```
/// # use topic_maps as cxtm;
/// use cxtm::canon::Locator;
/// use cxtm::syntax::{Reader, Syntax, write};
///
/// let base = Locator::for_document("file:///maps/opera.ctm")?;
/// let map = Reader::new().read("tosca acts: 3 .", &base, Syntax::Ctm)?.map;
/// assert!(write(&map, &base, Syntax::Jtm, &mut std::io::sink())?.is_empty());
///
/// let mut ltm = Vec::new();
/// let losses = write(&map, &base, Syntax::Ltm, &mut ltm)?;
/// assert!(String::from_utf8(ltm)?.contains("{tosca, acts, [[3]]}"));
/// assert!(losses.to_string().starts_with("1 datatype replaced by xsd:string"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If writing to `out` fails.
pub fn write(
    map: &TopicMap,
    base: &Locator<'_>,
    syntax: Syntax,
    out: &mut dyn Write,
) -> io::Result<Losses> {
    write_with(map, References::relative_to(base), syntax, out)
}

/// Writes `map` as an engine dumps its model: every locator is absolute, and none is escaped.
pub(crate) fn dump(
    map: &TopicMap,
    base: &Locator<'_>,
    syntax: Syntax,
    out: &mut dyn Write,
) -> io::Result<Losses> {
    write_with(map, References::verbatim(base), syntax, out)
}

/// What [`write()`] would lose.
pub fn losses(map: &TopicMap, base: &Locator<'_>, syntax: Syntax) -> Losses {
    write(map, base, syntax, &mut io::sink()).expect("a sink takes everything")
}

fn write_with(
    map: &TopicMap,
    references: References<'_>,
    syntax: Syntax,
    out: &mut dyn Write,
) -> io::Result<Losses> {
    let writer: fn(&TopicMap, &mut Output<'_>) = match syntax {
        Syntax::Ctm => ctm::write,
        Syntax::Xtm1 => xtm1::write,
        Syntax::Xtm2 => xtm2::write_2_0,
        Syntax::Xtm21 => xtm2::write_2_1,
        Syntax::Ltm => ltm::write,
        Syntax::Jtm => jtm::write_1_0,
        Syntax::Jtm11 => jtm::write_1_1,
        Syntax::TmXml => tmxml::write,
        Syntax::Cxtm => {
            map.canonicalize(references.base()).write_to(out)?;
            return Ok(Losses::default());
        }
    };
    let mut output = Output::new(out, references);
    writer(map, &mut output);
    output.finish()
}

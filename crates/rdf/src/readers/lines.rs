//! N-Triples and N-Quads, which oxttl reads. They abbreviate nothing, and so cannot grow.

use base::fault::{Result, Source};
use oxrdf::{GraphName, Quad};
use oxttl::{NQuadsParser, NTriplesParser, TurtleSyntaxError};

use crate::guards::check_triple_terms;
use crate::syntax::Syntax;

pub(super) fn read(syntax: Syntax, source: Source<'_>, take: &mut dyn FnMut(Quad)) -> Result<()> {
    check_triple_terms(source)?;
    let fault = |error: TurtleSyntaxError| {
        let offset = error.location().start.offset as usize;
        source.at(offset).syntax(error.message())
    };
    if syntax == Syntax::NTriples {
        for triple in NTriplesParser::new().for_slice(source.text) {
            take(triple.map_err(fault)?.in_graph(GraphName::DefaultGraph));
        }
    } else {
        for quad in NQuadsParser::new().for_slice(source.text) {
            take(quad.map_err(fault)?);
        }
    }
    Ok(())
}

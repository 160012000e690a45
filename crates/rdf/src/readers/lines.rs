//! N-Triples and N-Quads, which oxttl reads. They abbreviate nothing, and so cannot grow.

use base::fault::{Fault, Result, Source};
use canon::rdf::Dataset;
use memchr::memchr;
use oxrdf::{GraphName, Quad};
use oxttl::{NQuadsParser, NTriplesParser, TurtleSyntaxError};
use rayon::prelude::*;

use super::plain_line;
use crate::data;
use crate::guards::too_deep_triple_term;
use crate::options::Options;
use crate::syntax::Syntax;

/// Less text than this is not worth a thread of its own.
const LEAST_SHARE: usize = 1 << 20;

/// Gives `take` each statement, up to the first fault.
pub(super) fn read(syntax: Syntax, source: Source<'_>, take: &mut dyn FnMut(Quad)) -> Result<()> {
    // oxttl must not see a term that is too deep, but a fault on an earlier line comes first.
    let (text, end) = match too_deep_triple_term(source) {
        Some((offset, fault)) => {
            let line = source.text[..offset].rfind(['\n', '\r']);
            (&source.text[..line.map_or(0, |at| at + 1)], Err(fault))
        }
        None => (source.text, Ok(())),
    };
    let fault = |error: TurtleSyntaxError| {
        let offset = error.location().start.offset as usize;
        source.at(offset).syntax(error.message())
    };
    if syntax == Syntax::NTriples {
        for triple in NTriplesParser::new().for_slice(text) {
            take(triple.map_err(fault)?.in_graph(GraphName::DefaultGraph));
        }
    } else {
        for quad in NQuadsParser::new().for_slice(text) {
            take(quad.map_err(fault)?);
        }
    }
    end
}

/// The statements or the fault that [`read`] gives, but read on every core.
pub(crate) fn dataset(syntax: Syntax, source: Source<'_>, options: &Options) -> Result<Dataset> {
    let read_share = |share| read_share(syntax, share, options);
    let parts: Vec<_> = shares(source).into_par_iter().map(read_share).collect();
    let parts: std::result::Result<Vec<_>, _> = parts.into_iter().collect();
    let parts = parts.map_err(|BadLine { line, fault }| {
        // What oxttl says of a term that is not closed depends on the text after its line.
        let mut rest = source;
        rest.take((line.start.0 - source.start.0) as usize);
        read(syntax, rest, &mut drop).err().unwrap_or(fault)
    })?;
    let whole = parts.into_iter().reduce(|mut whole, part| {
        whole.append(part);
        whole
    });
    Ok(whole.unwrap_or_default())
}

struct BadLine<'a> {
    line: Source<'a>,
    fault: Fault,
}

fn read_share<'a>(
    syntax: Syntax,
    mut rest: Source<'a>,
    options: &Options,
) -> std::result::Result<Dataset, BadLine<'a>> {
    let mut dataset = Dataset::new();
    while !rest.text.is_empty() {
        let line = take_lines(&mut rest, 0);
        if !options.numbers_by_value
            && let Some(statement) = plain_line::statement(line.text)
            && (statement.graph.is_none() || syntax == Syntax::NQuads)
        {
            dataset.insert(&statement.triple, statement.graph.as_ref());
        } else {
            let mut insert = |quad| data::insert(&mut dataset, quad, options);
            read(syntax, line, &mut insert).map_err(|fault| BadLine { line, fault })?;
        }
    }
    Ok(dataset)
}

/// A run of whole lines for each thread.
fn shares(mut rest: Source<'_>) -> Vec<Source<'_>> {
    let size = LEAST_SHARE.max(rest.text.len() / rayon::current_num_threads());
    let mut shares = Vec::new();
    while !rest.text.is_empty() {
        shares.push(take_lines(&mut rest, size));
    }
    shares
}

/// Takes `length` bytes, and then the rest of the line.
fn take_lines<'a>(rest: &mut Source<'a>, length: usize) -> Source<'a> {
    let after = rest.text.as_bytes().get(length..).unwrap_or_default();
    let end = memchr(b'\n', after).map_or(rest.text.len(), |at| length + at + 1);
    let start = rest.start;
    let text = rest.take(end);
    Source { text, start }
}

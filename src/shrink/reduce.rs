//! Delta debugging, from large cuts to small ones, until no cut is left that keeps the failure.

use std::ops::Range;

use super::escapes;
use super::trial::Stop;
use model::notation::{Notation, units_at_depth};
use model::tokens::{CodeUnits, Tokens};

/// Whether a candidate still fails.
type Test<'a> = dyn FnMut(&[u8]) -> Result<bool, Stop> + 'a;

/// The longest run of tokens that is tried whatever units it crosses, such as `^^ xsd:date`.
const LONGEST_RUN: usize = 5;

/// Text that might go.
struct Cut {
    bytes: Range<usize>,
    /// The separator at its end. If the rest of its list goes, so does this.
    separator: Option<Range<usize>>,
}

/// Shrinks `text` in place, so that it is the best so far if `fails` stops the search.
pub(super) fn reduce(
    text: &mut Vec<u8>,
    notation: &'static dyn Notation,
    fails: &mut Test<'_>,
) -> Result<(), Stop> {
    let mut search = Search {
        text,
        notation,
        fails,
    };
    loop {
        let before = search.text.len();
        let mut depth = 0;
        while search.halve(|tokens| unit_cuts(tokens, depth))? {
            depth += 1;
        }
        search.halve(|tokens| tokens.comments.iter().cloned().map(Cut::from).collect())?;
        // The passes below take a try for each token, so they wait until the text is short.
        if search.text.len() < before {
            continue;
        }
        search.each(unwrappings)?;
        search.each(runs)?;
        search.halve(words)?;
        search.halve(blank_lines)?;
        search.unescape()?;
        if search.text.len() == before {
            return Ok(());
        }
    }
}

struct Search<'a, 'b> {
    text: &'a mut Vec<u8>,
    notation: &'static dyn Notation,
    fails: &'a mut Test<'b>,
}

impl Search<'_, '_> {
    /// Tries cuts by halves. Returns whether there were any.
    fn halve(&mut self, find: impl Fn(&Tokens<'_>) -> Vec<Cut>) -> Result<bool, Stop> {
        let original = self.text.clone();
        let code_units = CodeUnits::of(&original);
        let cuts = find(&Tokens::of(&code_units, self.notation));
        self.by_halves(cuts.len(), |made| {
            without(&original, code_units.width, &gaps(&cuts, made))
        })?;
        Ok(!cuts.is_empty())
    }

    fn unescape(&mut self) -> Result<(), Stop> {
        let original = self.text.clone();
        let escapes = escapes::find(&original);
        self.by_halves(escapes.len(), |made| {
            escapes::simplified(&original, &escapes, made)
        })
    }

    /// Tries all of `count` edits at once, then halves, quarters and so on.
    fn by_halves(&mut self, count: usize, edited: impl Fn(&[bool]) -> Vec<u8>) -> Result<(), Stop> {
        let mut made = vec![false; count];
        let mut size = count;
        while size > 0 {
            let left: Vec<_> = (0..count).filter(|&edit| !made[edit]).collect();
            // From the end, since a declaration can go only after what uses it.
            for chunk in left.rchunks(size) {
                chunk.iter().for_each(|&edit| made[edit] = true);
                if !self.attempt(edited(&made))? {
                    chunk.iter().for_each(|&edit| made[edit] = false);
                }
            }
            size = if size == 1 { 0 } else { size.div_ceil(2) };
        }
        Ok(())
    }

    /// Tries edits, which may overlap, one by one from the last.
    fn each(&mut self, find: impl Fn(&Tokens<'_>) -> Vec<Vec<Range<usize>>>) -> Result<(), Stop> {
        let mut untried = usize::MAX;
        'text: loop {
            let original = self.text.clone();
            let code_units = CodeUnits::of(&original);
            let edits = find(&Tokens::of(&code_units, self.notation));
            untried = untried.min(edits.len());
            while untried > 0 {
                untried -= 1;
                if self.attempt(without(&original, code_units.width, &edits[untried]))? {
                    continue 'text;
                }
            }
            return Ok(());
        }
    }

    fn attempt(&mut self, candidate: Vec<u8>) -> Result<bool, Stop> {
        let fails = candidate.len() < self.text.len() && (self.fails)(&candidate)?;
        if fails {
            *self.text = candidate;
        }
        Ok(fails)
    }
}

impl From<Range<usize>> for Cut {
    fn from(bytes: Range<usize>) -> Self {
        Self {
            bytes,
            separator: None,
        }
    }
}

/// What goes if the cuts marked in `made` are made, in document order.
fn gaps(cuts: &[Cut], made: &[bool]) -> Vec<Range<usize>> {
    let mut gaps = Vec::new();
    let mut followed = false;
    for (cut, &made) in cuts.iter().zip(made).rev() {
        followed &= cut.separator.is_some();
        if made {
            gaps.push(cut.bytes.clone());
        } else {
            gaps.extend(cut.separator.clone().filter(|_| !followed));
            followed = true;
        }
    }
    gaps.reverse();
    gaps
}

/// `text` without `gaps`, which are in order and count units of `width` bytes.
fn without(text: &[u8], width: usize, gaps: &[Range<usize>]) -> Vec<u8> {
    let (mut kept, mut from) = (Vec::new(), 0);
    for gap in gaps {
        kept.extend_from_slice(&text[from..gap.start * width]);
        from = gap.end * width;
    }
    kept.extend_from_slice(&text[from..]);
    kept
}

fn unit_cuts(tokens: &Tokens<'_>, depth: usize) -> Vec<Cut> {
    let units = units_at_depth(tokens, depth).into_iter();
    let cuts = units.map(|unit| Cut {
        bytes: tokens.bytes(unit.tokens),
        separator: unit.separator.map(|at| tokens.bytes(at..at + 1)),
    });
    cuts.collect()
}

/// Replaces a group by one of its kind inside it, such as a variant by a nested variant.
fn unwrappings(tokens: &Tokens<'_>) -> Vec<Vec<Range<usize>>> {
    let (mut edits, mut around) = (Vec::new(), Vec::<usize>::new());
    for (index, inner) in tokens.tokens.iter().enumerate() {
        if inner.close == index {
            continue;
        }
        around.retain(|&outer| tokens.tokens[outer].close > index);
        if let Some(&outer) = around
            .iter()
            .rfind(|&&outer| tokens.word(outer) == tokens.word(index))
        {
            let outer = &tokens.tokens[outer];
            let end = |close: usize| tokens.tokens[close].span.end;
            edits.push(vec![
                outer.span.start..inner.span.start,
                end(inner.close)..end(outer.close),
            ]);
        }
        around.push(index);
    }
    edits
}

/// Short runs of tokens: a theme, a reifier, a datatype.
fn runs(tokens: &Tokens<'_>) -> Vec<Vec<Range<usize>>> {
    let count = tokens.tokens.len();
    let from =
        |start: usize| (start + 1..=count.min(start + LONGEST_RUN)).map(move |end| start..end);
    (0..count)
        .flat_map(from)
        .map(|run| vec![tokens.bytes(run)])
        .collect()
}

/// The words of strings and text. Identifiers have no spaces, so they stay as the user knows them.
fn words(tokens: &Tokens<'_>) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for token in &tokens.tokens {
        let word = &tokens.text[token.span.clone()];
        let is_markup = word.starts_with(b"<") && !word.starts_with(b"<![");
        if is_markup || !word.iter().any(u8::is_ascii_whitespace) {
            continue;
        }
        let marks = |bytes: &mut dyn Iterator<Item = &u8>| {
            bytes.take_while(|byte| b"\"[]".contains(byte)).count()
        };
        let mut start = token.span.start + marks(&mut word.iter());
        let end = token.span.end - marks(&mut word.iter().rev());
        for piece in tokens.text[start..end].split_inclusive(u8::is_ascii_whitespace) {
            let next = start + piece.len();
            let separator = (next < end).then_some(next - 1..next);
            cuts.push(Cut {
                bytes: start..next,
                separator,
            });
            start = next;
        }
    }
    cuts
}

/// Empty lines between tokens and at both ends.
fn blank_lines(tokens: &Tokens<'_>) -> Vec<Cut> {
    let (mut cuts, mut start) = (Vec::new(), 0);
    for line in tokens.text.split_inclusive(|&byte| byte == b'\n') {
        if line.trim_ascii().is_empty() {
            cuts.push(Cut::from(start..start + line.len()));
        }
        start += line.len();
    }
    cuts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::catalog::MODELS;

    const PIECES: &str = "a|é| |\n|.|,|;|:|=|^|~|@|#|#(|)#|/*|*/|(|)|[|]|[[|]]|{|}|\"|\"\"\"|\\|def |end |\
        %prefix |<a|<a>|</a>|/>|>|<!--|-->|<?|<![CDATA[|<!DOCTYPE |\u{FEFF}";

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 200,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_text_is_only_ever_cut_and_still_fails(
            pieces in prop::collection::vec(select(Vec::from_iter(PIECES.split('|'))), 0..30),
            (syntax, model) in select(Vec::from_iter((0..MODELS.0.len()).flat_map(|at| MODELS.0[at].syntaxes().into_iter().map(move |it| (it, at))))),

            modulus in 1..12usize,
        ) {
            let original = pieces.concat().into_bytes();
            let (_, notation) = MODELS.0[model].reader().unwrap().notation(Some(syntax), "ctm", &original).unwrap();
            let fails = |text: &[u8]| text.len() % modulus == original.len() % modulus;
            let mut text = original.clone();
            reduce(&mut text, notation, &mut |candidate| Ok(fails(candidate))).unwrap();
            let mut rest = original.iter();
            prop_assert!(text.iter().all(|byte| rest.any(|other| other == byte)));
            prop_assert!(fails(&text));
        }
    }
}

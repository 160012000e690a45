//! Quads and solutions alike as rows of numbers, from which the XML is put together.
//!
//! A row is its rank and then its pieces. A piece is a blank node, or else a stretch of the XML:
//! a whole term, or the tag that opens or closes a triple term or a binding.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::mem::take;
use std::num::NonZeroU32;
use std::ops::Range;

use super::sorting::{sorted_pieces, sorted_rows};
use super::{Direction, Error, Term, labelling};
use crate::tables::{Groups, Interner, Strings};
use crate::value::escape;
use crate::{parallel, xsd};

/// This bit marks the number of a blank node, and sorts it after every other piece.
pub(super) const BLANK: u32 = 1 << 31;
const MOST_PIECES: usize = 1_000_000_000;
/// How many rows are interned together.
const BATCH: u32 = 256;

#[derive(Debug, Default)]
pub(super) struct Table {
    /// The line that names the variables of solutions.
    head: Option<String>,
    rows: Groups<u32>,
    pieces: Interner,
    labels: Interner,
    /// The rows from this one on are not interned yet. Their numbers point into the next two fields.
    first_new_row: u32,
    new_pieces: Strings,
    new_labels: Strings,
}

/// What the rows are.
#[derive(Debug)]
pub(super) struct Shape {
    root: &'static str,
    row: &'static str,
    is_set: bool,
}

impl Shape {
    pub(super) const DATASET: Self = Self {
        root: "dataset",
        row: "quad",
        is_set: true,
    };
    pub(super) const SOLUTIONS: Self = Self {
        root: "solutions",
        row: "solution",
        is_set: false,
    };
}

#[derive(Debug)]
pub(super) struct Sorted {
    shape: &'static Shape,
    head: Option<String>,
    /// Here a piece is given by its place among the sorted pieces, and a blank node by its label.
    rows: Groups<u32>,
    pieces: Strings,
}

impl Table {
    pub(super) fn set_head(&mut self, variables: BTreeSet<&str>) {
        let mut line = "<head>".to_owned();
        for name in variables {
            line.push_str("<variable>");
            escape(&mut line, name, "\"");
            line.push_str("</variable>");
        }
        self.head = Some(line + "</head>\n");
    }
    pub(super) fn start_row(&mut self, rank: Option<NonZeroU32>) {
        self.rows.items.push(rank.map_or(0, NonZeroU32::get));
    }

    pub(super) fn end_row(&mut self) {
        self.rows.push([]);
        if self.rows.len() - self.first_new_row == BATCH {
            self.intern_new_rows();
        }
    }

    fn intern_new_rows(&mut self) {
        let pieces = self.pieces.intern_all(&take(&mut self.new_pieces));
        let labels = self.labels.intern_all(&take(&mut self.new_labels));
        for row in self.first_new_row..self.rows.len() {
            renumber(self.rows.get_mut(row), Some(&pieces), Some(&labels));
        }
        self.first_new_row = self.rows.len();
    }

    pub(super) fn add_binding(&mut self, name: &str, term: &Term<'_>) {
        self.add_piece(&["<binding name=\"", name, "\">"]);
        self.add_term(term);
        self.add_piece(&["</binding>"]);
    }

    pub(super) fn add_term(&mut self, term: &Term<'_>) {
        match *term {
            Term::Blank(label) => self.rows.items.push(BLANK | self.new_labels.push(label)),
            Term::Iri(iri) => self.add_piece(&["<iri>", iri, "</iri>"]),
            Term::Literal(text, datatype) if datatype == xsd::STRING.as_str() => {
                self.add_piece(&["<literal>", text, "</literal>"])
            }
            Term::Literal(text, datatype) => {
                self.add_piece(&["<literal datatype=\"", datatype, "\">", text, "</literal>"]);
            }
            Term::LanguageString(text, language, direction) => {
                let end = match direction {
                    None => "\">",
                    Some(Direction::Ltr) => "\" direction=\"ltr\">",
                    Some(Direction::Rtl) => "\" direction=\"rtl\">",
                };
                let language = language.to_ascii_lowercase();
                self.add_piece(&["<literal language=\"", &language, end, text, "</literal>"]);
            }
            Term::Triple(ref terms) => {
                self.add_piece(&["<triple>"]);
                terms.iter().for_each(|term| self.add_term(term));
                self.add_piece(&["</triple>"]);
            }
        }
    }

    /// `parts` are markup and text in turn. Inlining makes the markup constant.
    #[inline(always)]
    fn add_piece(&mut self, parts: &[&str]) {
        let piece = self.new_pieces.push_with(|xml| {
            for pair in parts.chunks(2) {
                xml.push_str(pair[0]);
                if let Some(text) = pair.get(1) {
                    let is_attribute = pair[0].ends_with('"');
                    escape(xml, text, if is_attribute { "&quot;" } else { "\"" });
                }
            }
        });
        self.rows.items.push(piece);
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.intern_new_rows();
        other.intern_new_rows();
        let pieces = self.pieces.intern_all(other.pieces.strings());
        let labels = self.labels.intern_all(other.labels.strings());
        for row in (0..other.rows.len()).map(|row| other.rows.get(row)) {
            let row = self.rows.push(row.iter().copied());
            renumber(self.rows.get_mut(row), Some(&pieces), Some(&labels));
        }
        self.first_new_row = self.rows.len();
    }

    pub(super) fn sort(mut self, shape: &'static Shape) -> Result<Sorted, Error> {
        self.intern_new_rows();
        let (rows, pieces) = (self.rows, self.pieces.strings());
        if rows.items.len() > MOST_PIECES {
            return Err(Error::SizeLimit);
        }
        let piece_order = sorted_pieces(pieces);
        let (rows, pieces) = parallel::join(
            rows.items.len(),
            || label_and_sort(rows, &piece_order, self.labels.len(), shape),
            || in_order(pieces, &piece_order),
        );
        Ok(Sorted {
            shape,
            head: self.head,
            rows: rows?,
            pieces,
        })
    }
}

impl Sorted {
    pub(super) fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let root = self.shape.root;
        match &self.head {
            Some(head) => write!(out, "<{root} version=\"2\">\n{head}")?,
            None => writeln!(out, "<{root} version=\"1\">")?,
        }
        let render = |rows, buffer| self.render(rows, buffer);
        parallel::write(self.rows.len() as usize, render, out)?;
        writeln!(out, "</{root}>")
    }

    fn render(&self, rows: Range<usize>, mut xml: Vec<u8>) -> Vec<u8> {
        xml.clear();
        let mut add = |texts: &[&str]| texts.iter().for_each(|it| xml.extend(it.as_bytes()));
        let (row, mut digits) = (self.shape.row, itoa::Buffer::new());
        for numbers in rows.map(|row| self.rows.get(row as u32)) {
            match numbers[0] {
                0 => add(&["<", row, ">"]),
                rank => add(&["<", row, " rank=\"", digits.format(rank), "\">"]),
            }
            for &piece in &numbers[1..] {
                match piece.checked_sub(BLANK) {
                    Some(label) => add(&["<blank>", digits.format(label + 1), "</blank>"]),
                    None => add(&[self.pieces.get(piece)]),
                }
            }
            add(&["</", row, ">\n"]);
        }
        xml
    }
}

/// Gives the pieces and the blank nodes of `rows` their final numbers, and sorts the rows.
fn label_and_sort(
    mut rows: Groups<u32>,
    piece_order: &[u32],
    blanks: usize,
    shape: &Shape,
) -> Result<Groups<u32>, Error> {
    let places = labelling::places(piece_order);
    (0..rows.len()).for_each(|row| renumber(rows.get_mut(row), Some(&places), None));

    let has_blank = |&row: &u32| rows.get(row)[1..].iter().any(|&piece| piece >= BLANK);
    let with_blanks = Vec::from_iter((0..rows.len()).filter(has_blank));
    let order = sorted_rows(&rows, with_blanks.iter().copied(), shape.is_set);
    // Comparing neighbours is quicker in a copy that has them side by side.
    let copy = rows.reordered(&order);
    let sorted = Vec::from_iter((0..copy.len()).map(|row| copy.get(row)));
    let alike = sorted.chunk_by(|a, b| a == b);
    let labels = labelling::labels(blanks, alike.map(|it| (it[0], it.len())).collect())?;
    for row in with_blanks {
        renumber(rows.get_mut(row), None, Some(&labels));
    }
    Ok(rows.reordered(&sorted_rows(&rows, 0..rows.len(), shape.is_set)))
}

fn in_order(pieces: &Strings, order: &[u32]) -> Strings {
    let mut sorted = Strings::default();
    for &piece in order {
        sorted.push(pieces.get(piece));
    }
    sorted
}

fn renumber(row: &mut [u32], pieces: Option<&[u32]>, labels: Option<&[u32]>) {
    for piece in &mut row[1..] {
        let numbers = if *piece >= BLANK { labels } else { pieces };
        if let Some(numbers) = numbers {
            *piece = *piece & BLANK | numbers[(*piece & !BLANK) as usize];
        }
    }
}

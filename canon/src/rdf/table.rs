//! Quads and solutions alike as rows of numbers, from which the XML is put together.
//!
//! A row is its rank and then its pieces. A piece is a blank node, or else a stretch of the XML:
//! a whole term, or the tag that opens or closes a triple term or a binding.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::num::NonZeroU32;

use super::{Direction, Error, Term, labelling};
use crate::tables::{Groups, Interner};
use crate::value::escape;
use crate::{parallel, xsd};

/// This bit marks the number of a blank node, and sorts it after every other piece.
pub(super) const BLANK: u32 = 1 << 31;
const MOST_PIECES: usize = 1_000_000_000;

#[derive(Debug, Default)]
pub(super) struct Table {
    /// The line that names the variables of solutions.
    head: Option<String>,
    rows: Groups<u32>,
    pieces: Interner,
    labels: Interner,
    scratch: String,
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
    row_order: Vec<u32>,
    pieces: Interner,
    piece_order: Vec<u32>,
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
    }

    pub(super) fn add_binding(&mut self, name: &str, term: &Term<'_>) {
        self.add_piece(&["<binding name=\"", name, "\">"]);
        self.add_term(term);
        self.add_piece(&["</binding>"]);
    }

    pub(super) fn add_term(&mut self, term: &Term<'_>) {
        match *term {
            Term::Blank(label) => self.rows.items.push(BLANK | self.labels.intern(label)),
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

    /// `parts` are markup and text in turn.
    fn add_piece(&mut self, parts: &[&str]) {
        self.scratch.clear();
        for pair in parts.chunks(2) {
            self.scratch.push_str(pair[0]);
            if let Some(text) = pair.get(1) {
                let is_attribute = pair[0].ends_with('"');
                let quote = if is_attribute { "&quot;" } else { "\"" };
                escape(&mut self.scratch, text, quote);
            }
        }
        self.rows.items.push(self.pieces.intern(&self.scratch));
    }

    pub(super) fn append(&mut self, other: &Self) {
        let take = |into: &mut Interner, from: &Interner| {
            Vec::from_iter((0..from.len() as u32).map(|id| into.intern(from.get(id))))
        };
        let pieces = take(&mut self.pieces, &other.pieces);
        let labels = take(&mut self.labels, &other.labels);
        for row in (0..other.rows.len()).map(|row| other.rows.get(row)) {
            let row = self.rows.push(row.iter().copied());
            renumber(self.rows.get_mut(row), Some(&pieces), Some(&labels));
        }
    }

    pub(super) fn sort(self, shape: &'static Shape) -> Result<Sorted, Error> {
        let (mut rows, pieces) = (self.rows, self.pieces);
        if rows.items.len() > MOST_PIECES {
            return Err(Error::SizeLimit);
        }
        let mut piece_order = Vec::from_iter(0..pieces.len() as u32);
        parallel::sort_by(&mut piece_order, |&a, &b| pieces.get(a).cmp(pieces.get(b)));
        let places = labelling::places(&piece_order);
        (0..rows.len()).for_each(|row| renumber(rows.get_mut(row), Some(&places), None));

        let has_blank = |&row: &u32| rows.get(row)[1..].iter().any(|&piece| piece >= BLANK);
        let with_blanks = sorted(&rows, (0..rows.len()).filter(has_blank));
        let alike = with_blanks.chunk_by(|&a, &b| rows.get(a) == rows.get(b));
        let count = |copies: &[u32]| if shape.is_set { 1 } else { copies.len() };
        let counted = alike.map(|copies| (rows.get(copies[0]), count(copies)));
        let labels = labelling::labels(self.labels.len(), counted.collect())?;
        for row in with_blanks {
            renumber(rows.get_mut(row), None, Some(&labels));
        }
        let mut row_order = sorted(&rows, 0..rows.len());
        if shape.is_set {
            row_order.dedup_by_key(|row| rows.get(*row));
        }
        Ok(Sorted {
            shape,
            head: self.head,
            row_order,
            rows,
            pieces,
            piece_order,
        })
    }
}

impl Sorted {
    pub(super) fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let Shape { root, row, .. } = self.shape;
        let mut xml = match &self.head {
            Some(head) => format!("<{root} version=\"2\">\n{head}"),
            None => format!("<{root} version=\"1\">\n"),
        };
        let mut digits = itoa::Buffer::new();
        for numbers in self.row_order.iter().map(|&row| self.rows.get(row)) {
            match numbers[0] {
                0 => xml.extend(["<", row, ">"]),
                rank => xml.extend(["<", row, " rank=\"", digits.format(rank), "\">"]),
            }
            for &piece in &numbers[1..] {
                match piece.checked_sub(BLANK) {
                    Some(label) => xml.extend(["<blank>", digits.format(label + 1), "</blank>"]),
                    None => xml.push_str(self.pieces.get(self.piece_order[piece as usize])),
                }
            }
            xml.extend(["</", row, ">\n"]);
            if xml.len() >= 1 << 16 {
                out.write_all(xml.as_bytes())?;
                xml.clear();
            }
        }
        xml.extend(["</", root, ">\n"]);
        out.write_all(xml.as_bytes())
    }
}

fn renumber(row: &mut [u32], pieces: Option<&[u32]>, labels: Option<&[u32]>) {
    for piece in &mut row[1..] {
        let numbers = if *piece >= BLANK { labels } else { pieces };
        if let Some(numbers) = numbers {
            *piece = *piece & BLANK | numbers[(*piece & !BLANK) as usize];
        }
    }
}

fn sorted(rows: &Groups<u32>, chosen: impl Iterator<Item = u32>) -> Vec<u32> {
    // Most comparisons end within the first numbers, which are kept at hand.
    let start = |row| [0, 1, 2].map(|at| rows.get(row).get(at).copied().unwrap_or(0));
    let mut keyed = Vec::from_iter(chosen.map(|row| (start(row), row)));
    parallel::sort_by(&mut keyed, |&(first, a), &(second, b)| {
        (first.cmp(&second)).then_with(|| (rows.get(a), a).cmp(&(rows.get(b), b)))
    });
    keyed.into_iter().map(|(_, row)| row).collect()
}

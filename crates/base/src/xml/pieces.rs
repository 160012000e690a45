//! Cutting a large document between the children of its root, so that threads can read a piece each.
//!
//! A cut is a guess: what looks like a child's start tag may lie deeper, or inside a comment. But
//! then the piece before it is not well-formed. So if every piece can be read, every cut was right.

use memchr::memmem;
use quick_xml::events::Event;

use super::dtd::Dtd;
use super::tokens::Tokenizer;
use super::{Cursor, Dialect, check_characters, prolog};
use crate::fault::{Result, Source};
use crate::limits::Budget;

/// Each piece is read between the root's tags, so those must be short.
const LONGEST_TAGS: usize = 4096;

/// A document that is cut into pieces. A fault in reading one says nothing about the document,
/// which must then be read as a whole.
pub struct Pieces<'a> {
    document: Source<'a>,
    dtd: Dtd,
    /// The texts that make up each piece: the root's start tag, some of its content, and the rest of
    /// the document from its end tag on. The first piece has the start tag in its content.
    pieces: Vec<[&'a str; 3]>,
}

impl<'a> Pieces<'a> {
    /// Cuts before start tags that begin with one of `children`, into pieces of at least `size`
    /// bytes, but for the last. `None` if that does not give several.
    pub fn new(
        document: Source<'a>,
        dialect: Dialect<'_>,
        budget: &Budget,
        children: &[&str],
        size: usize,
    ) -> Option<Self> {
        let (dtd, body) = prolog::read(document, dialect, budget).ok()?;
        let prolog = &document.text[..document.text.len() - body.len()];
        check_characters(document, prolog).ok()?;
        let (mut content, end) = body.split_at(memmem::rfind(body.as_bytes(), b"</")?);
        let start_tag = start_tag(content).filter(|it| it.len() + end.len() <= LONGEST_TAGS)?;
        let mut pieces = Vec::new();
        while !content.is_empty() {
            let mut tags = memchr::memchr_iter(b'<', content.as_bytes().get(size..).unwrap_or(&[]));
            let is_child = |at: &usize| {
                children
                    .iter()
                    .any(|it| content[size + at..].starts_with(it))
            };
            let cut = tags.find(is_child).map_or(content.len(), |at| size + at);
            let start = if pieces.is_empty() { "" } else { start_tag };
            pieces.push([start, &content[..cut], end]);
            content = &content[cut..];
        }
        (pieces.len() > 1).then_some(Self {
            document,
            dtd,
            pieces,
        })
    }

    pub fn count(&self) -> usize {
        self.pieces.len()
    }

    /// The bytes in the piece with this number.
    pub fn size(&self, number: usize) -> usize {
        self.pieces[number][1].len()
    }

    /// Has `read` read the root element with only the children of one piece, and checks the rest.
    /// No lapse is forgiven.
    pub fn read(
        &self,
        number: usize,
        budget: &Budget,
        read: impl FnOnce(&mut Cursor<'_>) -> Result<()>,
    ) -> Result<()> {
        let (document, texts) = (self.document, &self.pieces[number]);
        for text in texts {
            check_characters(document, text)?;
        }
        let mut batches = Tokenizer::joining(texts);
        let mut next_batch = || batches.next();
        let forgive = Dialect::PLAIN.forgive;
        let mut cursor = Cursor::at_root(document, &self.dtd, forgive, budget, &mut next_batch)?;
        read(&mut cursor)?;
        cursor.finish()
    }
}

/// The start tag that `text` begins with.
fn start_tag(text: &str) -> Option<&str> {
    let mut reader = quick_xml::Reader::from_str(text);
    let is_start_tag = matches!(reader.read_event(), Ok(Event::Start(_)));
    is_start_tag.then(|| &text[..text.len() - reader.get_ref().len()])
}

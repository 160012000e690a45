//! Reading a map's canonical form while it is written, so that the whole text is never in memory.

use std::borrow::Cow;
use std::io::{self, Write};

use model::Stream;
use typed_arena::Arena;

use super::document::Document;
use super::parser::Parser;
use super::scanner::Result;

impl<'a> Document<'a> {
    /// What parsing the bytes of `map` would give, but for the offsets. Its texts go to `store`.
    pub(crate) fn of(map: &dyn Stream, store: &'a Arena<u8>) -> io::Result<Self> {
        let mut pieces = Pieces {
            document: Self::default(),
            store,
            unread: Vec::new(),
        };
        map.write_to(&mut pieces)?;
        Ok(pieces.document)
    }
}

struct Pieces<'a> {
    document: Document<'a>,
    store: &'a Arena<u8>,
    unread: Vec<u8>,
}

impl Pieces<'_> {
    fn read(&mut self, piece: &str) -> Result<()> {
        let store = self.store;
        let keep = |text: Cow<'_, str>| Cow::Borrowed(&*store.alloc_str(&text));
        let mut parser = Parser::new(piece, &mut self.document, keep)?;
        if piece.starts_with("<topicMap") {
            parser.start()?;
        }
        parser.topics_and_associations()?;
        if piece.ends_with("</topicMap>\n") {
            parser.end()?;
        }
        Ok(())
    }
}

impl Write for Pieces<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unread.extend_from_slice(bytes);
        // A `<` in a value is escaped, so these are always tags.
        let ends = ["</topic>\n", "</association>\n", "</topicMap>\n"];
        if ends.iter().any(|end| self.unread.ends_with(end.as_bytes())) {
            let piece = std::mem::take(&mut self.unread);
            self.read(str::from_utf8(&piece).map_err(io::Error::other)?)
                .map_err(|malformed| io::Error::other(malformed.message))?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use canon::Locator;

    use super::*;
    use crate::explain::differences;
    use crate::form::Map;
    use crate::syntax::{Reader, Syntax};

    #[test]
    fn pieces_give_the_same_document_as_the_whole_text() {
        let base = Locator::for_document("file:///map.ctm").unwrap();
        // The largest is written in many pieces.
        for size in [0, 1, 10_000] {
            let topic = |i| format!("t{i} - \"</topic>\\n\" . a(r: t{i})\n");
            let ctm = format!("~ reifier\n{}", String::from_iter((0..size).map(topic)));
            let parsed = Reader::new().read(ctm, &base, Syntax::Ctm).unwrap();
            let text = String::from_utf8(parsed.map.canonicalize(&base).to_bytes()).unwrap();
            let (map, store) = (
                Map {
                    parsed,
                    canonical_dates: false,
                },
                Arena::new(),
            );
            let whole = Document::parse(&text).unwrap();
            let pieces = Document::of(&map, &store).unwrap();
            assert_eq!(pieces.all_texts(), whole.all_texts());
            assert!(differences(&whole, &pieces, 0).is_none());
        }
    }
}

//! The differences that every model can have: in how a text is spelled, or how bytes are laid out.

use base::byte_diff::Flaw;
use unicode_normalization::UnicodeNormalization;

use crate::{Difference, DifferenceKind, Explanation};

/// A way in which two texts differ although they say nearly the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spelling {
    UnicodeForm,
    LineEnds,
    WhiteSpace,
    LetterCase,
    BeyondAscii,
    Backslashes,
}

impl Spelling {
    /// `None` if two different texts differ in more than one such way.
    pub fn between(expected: &str, found: &str) -> Option<Self> {
        let alike_without = |is_dropped: fn(char) -> bool| {
            let kept = |c: &char| !is_dropped(*c);
            expected.chars().filter(kept).eq(found.chars().filter(kept))
        };
        let backslashes = |text: &str| text.matches('\\').count();
        if expected.nfc().eq(found.nfc()) {
            Some(Self::UnicodeForm)
        } else if expected.replace("\r\n", "\n") == found.replace("\r\n", "\n") {
            Some(Self::LineEnds)
        } else if alike_without(char::is_whitespace) {
            Some(Self::WhiteSpace)
        } else if expected.to_lowercase() == found.to_lowercase() {
            Some(Self::LetterCase)
        } else if !expected.is_ascii() && alike_without(|c| !c.is_ascii() || c == '?') {
            Some(Self::BeyondAscii)
        } else if backslashes(found) > backslashes(expected) {
            Some(Self::Backslashes)
        } else {
            None
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::UnicodeForm => "text is in another Unicode form",
            Self::LineEnds => "text has other line ends",
            Self::WhiteSpace => "text has other white space",
            Self::LetterCase => "text is in another letter case",
            Self::BeyondAscii => "characters beyond ASCII are wrong",
            Self::Backslashes => "text has extra backslashes",
        }
    }
}

impl Explanation {
    /// For an output that the model cannot read, or that differs only in how it is written.
    pub fn of_bytes(expected: &[u8], found: &[u8]) -> Self {
        let (flaw, line) = Flaw::first(expected, found);
        Self::of_first(flaw, |it| it.at(line))
    }
}

/// The place of such a difference is the number of a line.
impl DifferenceKind for Flaw {
    fn title(&self) -> String {
        let title = match self {
            Self::Empty => "the output is empty",
            Self::ByteOrderMark => "the output starts with a byte order mark",
            Self::Utf16 | Self::NotUtf8 => "the output is not UTF-8",
            Self::XmlDeclaration => "the output starts with an XML declaration",
            Self::NoFinalLineFeed => "the output lacks the final line feed",
            Self::StopsShort => "the output stops short",
            Self::GoesOn => "the output goes on after its end",
            Self::CarriageReturn => Spelling::LineEnds.title(),
            Self::TrailingSpace | Self::Indentation => Spelling::WhiteSpace.title(),
            Self::UnicodeForm => Spelling::UnicodeForm.title(),
            Self::Other => "the output is not written as the canonical form is",
        };
        title.to_owned()
    }

    fn sentence(&self, difference: &Difference) -> String {
        self.at_line(&difference.place)
    }
}

//! The strings, IRIs and typed values of generated maps.

use unicode_normalization::UnicodeNormalization;

use super::model::{ANY_URI, STRING, Value};
use super::profile::{Profile, Values};
use super::random::Random;

pub(super) const INTEGER: &str = "http://www.w3.org/2001/XMLSchema#integer";
pub(super) const DECIMAL: &str = "http://www.w3.org/2001/XMLSchema#decimal";
pub(super) const DATE: &str = "http://www.w3.org/2001/XMLSchema#date";
pub(super) const DATE_TIME: &str = "http://www.w3.org/2001/XMLSchema#dateTime";
/// Datatypes that allow any text, and that the canonical form knows nothing of.
const OPAQUE: [&str; 2] = ["http://example.org/types/code", "urn:example:label"];

/// Text that means something to one syntax or another, or that sorts in a surprising place.
const AWKWARD: &[&str] = &[
    "a < b",
    "R&D",
    "&amp;",
    "]]>",
    "]",
    "\"",
    "\"\"\"",
    "it's",
    "\\",
    "\\n",
    "\\u0041",
    "#(",
    ")#",
    "# no",
    "/* no */",
    "<!-- no -->",
    "100%",
    "$v",
    "a\tb",
    "a\nb",
    "a\r\nb",
    "\r",
    " ",
    "10",
    "9",
    "Z",
    "_",
];
/// The last four sort differently by code point and by UTF-16 unit.
const BEYOND_ASCII: &[&str] = &[
    "Ærø",
    "straße",
    "\u{A0}",
    "Ζεύς",
    "Жук",
    "שלום",
    "東京",
    "한글",
    "\u{FB01}n",
    "\u{FF21}",
    "\u{10400}",
    "\u{1F3B5}",
];
/// No other word equals these once they are composed, since it is disputed whether that would make
/// duplicates.
const DECOMPOSED: &[&str] = &["fe\u{301}e", "A\u{30A}s", "\u{2126}m", "q\u{307}\u{323}"];

/// The hosts are reserved for examples, so no case names a real server.
const NAMESPACES: &[&str] = &[
    "http://example.org/",
    "http://example.org/psi/",
    "http://example.org/psi#",
    "https://psi.example.com/a+b/",
    "http://example.net:8080/~lab/v1.2/",
    "urn:example:",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alphabet {
    /// Words alone, and values of no datatype but string and IRI.
    Letters,
    Ascii,
    /// Some text beyond ASCII, all of it in NFC.
    Mixed,
    /// Mostly such text, not all of it in NFC.
    Wide,
}

pub(super) fn text(random: &mut Random, alphabet: Alphabet) -> String {
    if alphabet == Alphabet::Letters {
        return random.new_word();
    }
    let count = random.pick(&[0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3]);
    let words = (0..count).map(|_| match (random.below(10), alphabet) {
        (0..=1, Alphabet::Wide) => random.pick(DECOMPOSED).to_owned(),
        (2..=7, Alphabet::Wide) | (2, Alphabet::Mixed) => random.pick(BEYOND_ASCII).to_owned(),
        (8 | 9, _) => random.pick(AWKWARD).to_owned(),
        _ => random.new_word(),
    });
    words.collect::<Vec<_>>().join(" ")
}

/// A new name that is an id in every syntax, or in all but LTM if it goes beyond ASCII.
pub(super) fn name(random: &mut Random, alphabet: Alphabet) -> String {
    let word = random.new_word();
    match random.below(12) {
        _ if alphabet == Alphabet::Letters => word,
        0 => word.to_uppercase(),
        1 => format!("_{word}"),
        2 => format!("{word}-{}", random.below(20)),
        3 => format!("{word}.v{}", random.below(20)),
        4..=8 if alphabet == Alphabet::Wide => {
            format!("{}{word}", random.pick(&["é", "Ø", "ж", "東"]))
        }
        _ => word,
    }
}

/// A new IRI that is a namespace and a name.
pub(super) fn absolute_iri(random: &mut Random, alphabet: Alphabet) -> String {
    format!("{}{}", random.pick(NAMESPACES), name(random, alphabet))
}

/// A new IRI of any shape. A relative one stays below the document's folder, whose own name would
/// otherwise reach the baseline.
pub(super) fn any_iri(random: &mut Random, profile: &Profile, alphabet: Alphabet) -> String {
    match random.below(8) {
        _ if alphabet == Alphabet::Letters => format!("http://example.org/{}", random.new_word()),
        0 if profile.has_relative_iris => format!("files/{}.html", name(random, alphabet)),
        1 => format!("http://example.org/find?q={}&n=1", name(random, alphabet)),
        2 => format!("http://example.org/{}/", name(random, alphabet)),
        _ => absolute_iri(random, alphabet),
    }
}

pub(super) fn value(
    random: &mut Random,
    profile: &Profile,
    allowed: Values,
    alphabet: Alphabet,
) -> Value {
    let kinds = match allowed {
        Values::Strings => 4,
        Values::Any if alphabet != Alphabet::Letters => 12,
        Values::StringsAndIris | Values::Any => 6,
    };
    let sign = random.pick(&["", "", "-"]);
    let (text, datatype) = match random.below(kinds) {
        0..4 => (text(random, alphabet), STRING),
        4 | 5 => (any_iri(random, profile, alphabet), ANY_URI),
        6 => (format!("{sign}{}", digits(random)), INTEGER),
        7 => (
            format!("{sign}{}.{}", digits(random), random.between(1, 9)),
            DECIMAL,
        ),
        8 => match random.below(2) {
            0 => (
                format!("{}00{}", random.pick(&["+", "-", ""]), digits(random)),
                INTEGER,
            ),
            _ => (
                format!(
                    "{}.{}",
                    random.pick(&["+", "-", "007"]),
                    random.between(1, 9)
                ),
                DECIMAL,
            ),
        },
        9 => (date(random), DATE),
        10 => {
            let [hour, minute, second] = [24, 60, 60].map(|limit| random.below(limit));
            let zone = random.pick(&["", "Z"]);
            (
                format!("{}T{hour:02}:{minute:02}:{second:02}{zone}", date(random)),
                DATE_TIME,
            )
        }
        _ => (text(random, alphabet), random.pick(&OPAQUE)),
    };
    Value { text, datatype }
}

/// The same text under another datatype.
pub(super) fn retyped(random: &mut Random, value: &Value) -> Value {
    Value {
        text: value.text.clone(),
        datatype: random.pick(&[STRING, OPAQUE[0], OPAQUE[1]]),
    }
}

/// Whether engines agree on the order of these two. Some sort by the stored text, some by the
/// written text, and some put IRIs last.
pub(super) fn have_agreed_order(a: &Value, b: &Value) -> bool {
    let is_iri = |value: &Value| value.datatype == ANY_URI;
    let is_before = |other: &Value, iri: &Value| other.text.nfc().lt(iri.text.chars());
    a == b
        || is_written_as_stored(a)
            && is_written_as_stored(b)
            && match (is_iri(a), is_iri(b)) {
                (false, true) => is_before(a, b),
                (true, false) => is_before(b, a),
                _ => true,
            }
}

pub(super) fn is_written_as_stored(value: &Value) -> bool {
    match value.datatype {
        ANY_URI => value.text.contains(':'),
        INTEGER | DECIMAL => !value
            .text
            .trim_start_matches('-')
            .starts_with(['+', '0', '.']),
        _ => true,
    }
}

/// A positive number, at times too long for any machine type.
fn digits(random: &mut Random) -> String {
    let length = random.pick(&[1, 1, 2, 2, 3, 25]);
    (0..length)
        .map(|at| random.between(usize::from(at == 0), 9).to_string())
        .collect()
}

fn date(random: &mut Random) -> String {
    let (year, month, day) = (
        random.between(1600, 2100),
        random.between(1, 12),
        random.between(1, 28),
    );
    format!("{year}-{month:02}-{day:02}")
}

//! Escapes that could be written as the characters that they stand for. This is a guess for all
//! syntaxes at once, and a wrong one only makes a candidate fail.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use model::tokens::CodeUnits;

/// An escaped backslash is matched too, so that it does not seem to start an escape.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u)
        \\u[dD][89abAB][[:xdigit:]]{2} \\u[[:xdigit:]]{4}
      | \\U[[:xdigit:]]{6} | \\u000[01][[:xdigit:]]{2} | \\u[[:xdigit:]]{4} | \\[\\/]
      | &(\#[0-9]+ | \#x[[:xdigit:]]+ | quot | apos | gt);
      | %[0-7][[:xdigit:]] | %[c-fC-F][[:xdigit:]] (%[89abAB][[:xdigit:]]){1,3}";
    Regex::new(pattern).expect("the pattern is valid")
});

pub(super) struct Escape {
    bytes: Range<usize>,
    /// The character, in the text's encoding.
    plain: Vec<u8>,
}

/// The escapes of characters that can be seen, in order.
pub(super) fn find(text: &[u8]) -> Vec<Escape> {
    let CodeUnits { bytes, width, .. } = CodeUnits::of(text);
    let is_utf8 = str::from_utf8(text).is_ok();
    let escapes = ESCAPE.find_iter(&bytes).filter_map(|found| {
        let character = character(str::from_utf8(found.as_bytes()).ok()?)?;
        if !character.is_ascii_graphic() && character.escape_debug().len() > 1 {
            return None;
        }
        let string = character.to_string();
        let plain = match (width, text[0]) {
            (2, 0xFF) => string.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            (2, _) => string.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ if is_utf8 || character.is_ascii() => string.into_bytes(),
            _ => return None,
        };
        let bytes = found.start() * width..found.end() * width;
        Some(Escape { bytes, plain })
    });
    escapes.collect()
}

/// `text` with the escapes that are marked in `chosen` written plainly.
pub(super) fn simplified(text: &[u8], escapes: &[Escape], chosen: &[bool]) -> Vec<u8> {
    let (mut result, mut from) = (Vec::new(), 0);
    for (escape, _) in escapes.iter().zip(chosen).filter(|(_, chosen)| **chosen) {
        result.extend_from_slice(&text[from..escape.bytes.start]);
        result.extend_from_slice(&escape.plain);
        from = escape.bytes.end;
    }
    result.extend_from_slice(&text[from..]);
    result
}

fn character(escape: &str) -> Option<char> {
    let hex = |digits: &str| u32::from_str_radix(digits, 16).ok();
    match escape.as_bytes() {
        [b'\\', b'u' | b'U', ..] => match escape[2..].split_once("\\u") {
            Some((high, low)) => {
                let pair = [hex(high)? as u16, hex(low)? as u16];
                char::decode_utf16(pair).next()?.ok()
            }
            None => char::from_u32(hex(&escape[2..])?),
        },
        b"\\/" => Some('/'),
        [b'&', ..] => quick_xml::escape::unescape(escape).ok()?.parse().ok(),
        [b'%', ..] => {
            let decoded = percent_encoding::percent_decode_str(escape);
            decoded.decode_utf8().ok()?.parse().ok()
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plainly(text: &[u8]) -> Vec<u8> {
        let escapes = find(text);
        simplified(text, &escapes, &vec![true; escapes.len()])
    }

    #[test]
    fn each_kind_of_escape_becomes_its_character() {
        let text = r"\u0031a \u000032 \U01F600 \uD83D\uDE00 \/ &#52; &#xE9; &apos; %35 %C3%A9";
        assert_eq!(
            plainly(text.as_bytes()),
            "1a 2 😀 😀 / 4 é ' 5 é".as_bytes()
        );
    }

    #[test]
    fn what_is_no_escape_or_could_not_be_seen_stays() {
        let text = br"\\u0031 \u0009 \u200B \u0301 \uD800 &#0; &#99999999999; &amp; %FF%80 %def";
        assert_eq!(plainly(text), text);
    }

    #[test]
    fn the_encoding_is_kept() {
        assert_eq!(plainly(b"\xE9 &#xE9; &#49;"), b"\xE9 &#xE9; 1");
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(bytes));
            assert_eq!(plainly(&utf16("\u{FEFF}世&#xE9;")), utf16("\u{FEFF}世é"));
        }
    }
}

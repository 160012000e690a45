//! From bytes to text, in the encoding that a document declares or its syntax prescribes.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use typed_arena::Arena;

use super::fault::{self, Position};

/// How a syntax settles its encoding.
#[derive(Clone, Copy)]
pub struct Rules {
    pub default: &'static str,
    /// Only XML has a way to declare an encoding that is not a superset of ASCII.
    pub allows_utf16: bool,
    /// Finds the name of the declared encoding. The text is not decoded yet, so only its ASCII
    /// characters can be trusted.
    pub declared: fn(&str) -> Option<String>,
}

impl Rules {
    pub const UTF_8_ONLY: Self = Self {
        default: "UTF-8",
        allows_utf16: false,
        declared: |_| None,
    };
}

/// Why decoding failed, and enough text to show where.
pub struct Undecodable {
    pub text: String,
    pub offset: usize,
    pub message: String,
}

/// No declaration is looked for beyond this many bytes.
const HEAD: usize = 4096;

/// Fails if an encoding declaration that ends at `end` stands too late to have been seen when the
/// document was decoded.
pub fn check_declared_early(end: Position) -> fault::Result<()> {
    // The limit is in characters, and UTF-16 takes two bytes for each.
    let limit = HEAD / 2;
    match end.split() {
        Some((_, offset)) if offset > limit => Err(end.limit(format!(
            "the encoding must be declared within the first {limit} characters"
        ))),
        _ => Ok(()),
    }
}

/// Where texts are kept. They stay bytes, since making a `String` of a large document would check
/// its UTF-8 several times more slowly.
#[derive(Default)]
pub struct Texts(Arena<Vec<u8>>);

impl Texts {
    pub fn keep(&self, text: String) -> &str {
        simdutf8::basic::from_utf8(self.0.alloc(text.into_bytes())).expect("a string is UTF-8")
    }
}

pub fn decode(mut bytes: Vec<u8>, rules: Rules, texts: &Texts) -> Result<&str, Undecodable> {
    let marked = match Encoding::for_bom(&bytes) {
        Some((encoding, length)) => {
            bytes.drain(..length);
            Some(encoding)
        }
        // The start of an XML declaration, which then has to name the encoding.
        None if bytes.starts_with(b"<\0?\0") => Some(UTF_16LE),
        None if bytes.starts_with(b"\0<\0?") => Some(UTF_16BE),
        None => None,
    };
    let head = &bytes[..bytes.len().min(HEAD)];
    let head = marked.unwrap_or(UTF_8).decode_without_bom_handling(head).0;
    let refuse = |message: String| Undecodable {
        text: head.clone().into_owned(),
        offset: 0,
        message,
    };
    if marked.is_some_and(is_utf16) && !rules.allows_utf16 {
        return Err(refuse(
            "the document is in UTF-16, which this syntax cannot declare; save it as UTF-8".into(),
        ));
    }
    let label = match ((rules.declared)(&head), marked) {
        (Some(label), _) => label,
        (None, Some(marked)) => marked.name().to_owned(),
        (None, None) => rules.default.to_owned(),
    };
    let Some(named) = Encoding::for_label_no_replacement(label.as_bytes()) else {
        return Err(refuse(format!("the encoding `{label}` is not known")));
    };
    let is_either_utf16 = is_utf16(named) && !label.to_ascii_uppercase().ends_with('E');
    let encoding = match marked {
        Some(marked) if marked == named || is_utf16(marked) && is_either_utf16 => marked,
        None if !is_utf16(named) => named,
        Some(marked) => {
            return Err(refuse(format!(
                "the document declares the encoding `{label}`, but its byte order mark says {}",
                marked.name()
            )));
        }
        None => {
            return Err(refuse(format!(
                "the document declares the encoding `{label}`, but is not written in it"
            )));
        }
    };
    let convert = |bytes: &[u8]| Ok(texts.keep(convert(bytes, encoding, &label)?));
    if encoding != UTF_8 {
        return convert(&bytes);
    }
    let bytes = &*texts.0.alloc(bytes);
    simdutf8::basic::from_utf8(bytes).or_else(|_| convert(bytes))
}

fn is_utf16(encoding: &'static Encoding) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

fn convert(bytes: &[u8], encoding: &'static Encoding, label: &str) -> Result<String, Undecodable> {
    // encoding_rs follows the web, which reads ASCII and three ISO encodings as the Windows code
    // pages that extend them.
    let code_page = encoding.name().strip_prefix("windows-");
    let is_widened = code_page.is_some_and(|number| !label.contains(number));
    let is_ascii = is_widened && label.to_ascii_lowercase().starts_with(['a', 'u']);
    let readable = match is_ascii {
        true => Encoding::ascii_valid_up_to(bytes),
        false => bytes.len(),
    };

    let mut decoder = encoding.new_decoder_without_bom_handling();
    let room = decoder.max_utf8_buffer_length_without_replacement(readable);
    let mut text = String::with_capacity(room.unwrap_or(0));
    let (result, read) =
        decoder.decode_to_string_without_replacement(&bytes[..readable], &mut text, true);
    let bad = match result {
        DecoderResult::Malformed(length, after) => read - usize::from(length + after),
        _ => read,
    };
    if bad < bytes.len() {
        let (offset, rest) = (text.len(), &bytes[bad..bytes.len().min(bad + HEAD)]);
        text.push_str(&encoding.decode_without_bom_handling(rest).0);
        let byte = bytes[bad];
        let message = format!("the bytes from 0x{byte:02X} on are not valid {label}");
        return Err(Undecodable {
            text,
            offset,
            message,
        });
    }
    if is_widened && let Cow::Owned(narrowed) = restore_controls(bytes, &text) {
        return Ok(narrowed);
    }
    text.shrink_to_fit();
    Ok(text)
}

/// In the ISO encodings the bytes 0x80 to 0x9F are control characters, not punctuation.
fn restore_controls<'t>(bytes: &[u8], text: &'t str) -> Cow<'t, str> {
    let is_control = |byte: &u8| (0x80..0xA0).contains(byte);
    if !bytes.iter().any(is_control) {
        return Cow::Borrowed(text);
    }
    let restore = |(byte, c): (&u8, char)| if is_control(byte) { *byte as char } else { c };
    bytes.iter().zip(text.chars()).map(restore).collect()
}

//! Strings that may hold what Unicode cannot: lone surrogates, and bytes that are no characters.
//!
//! A lone surrogate is stored as UTF-8 would store it if it could, which is known as WTF-8.

use std::ops::Range;

use crate::preset::jq::meter;

/// Each code point with its bytes. A byte that is no character is given as its negative.
pub fn code_points(bytes: &[u8]) -> impl Iterator<Item = (Range<usize>, i32)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (length, code) = first_code_point(&bytes[at..])?;
        at += length;
        Some((at - length..at, code))
    })
}

fn first_code_point(bytes: &[u8]) -> Option<(usize, i32)> {
    let first = *bytes.first()?;
    if first.is_ascii() {
        return Some((1, first.into()));
    }
    if let Some(code) = surrogate(bytes) {
        return Some((3, code as i32));
    }
    let start = bytes[..bytes.len().min(4)].utf8_chunks().next()?;
    Some(match start.valid().chars().next() {
        Some(c) => (c.len_utf8(), c as i32),
        None => (1, -i32::from(first)),
    })
}

/// The surrogate that the bytes start with.
pub fn surrogate(bytes: &[u8]) -> Option<u32> {
    match *bytes {
        [0xED, second @ 0xA0..=0xBF, third @ 0x80..=0xBF, ..] => {
            Some(0xD000 | u32::from(second & 0x3F) << 6 | u32::from(third & 0x3F))
        }
        _ => None,
    }
}

/// How many code points there are.
pub fn length(bytes: &[u8]) -> usize {
    meter::spend_on_bytes(bytes.len());
    match str::from_utf8(bytes) {
        Ok(text) => text.chars().count(),
        Err(_) => {
            meter::spend(bytes.len() / 8);
            code_points(bytes).count()
        }
    }
}

/// Where the code point with this index starts, or else the end.
pub fn offset(bytes: &[u8], index: usize) -> usize {
    let index = index.min(bytes.len());
    if bytes[..index].is_ascii() {
        meter::spend_on_bytes(index);
        return index;
    }
    meter::spend(index / 16);
    let found = code_points(bytes).nth(index);
    found.map_or(bytes.len(), |(range, _)| range.start)
}

/// Adds to a string. Two halves of a surrogate pair that meet become one character.
pub fn append(text: &mut Vec<u8>, more: &[u8]) {
    let last = text.len().saturating_sub(3);
    match (surrogate(&text[last..]), surrogate(more)) {
        (Some(high @ 0xD800..0xDC00), Some(low @ 0xDC00..)) => {
            text.truncate(last);
            push(
                text,
                (0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00)) as i32,
            );
            text.extend_from_slice(&more[3..]);
        }
        _ => text.extend_from_slice(more),
    }
}

/// Adds what [`code_points`] gives, and says whether the number is such a thing.
pub fn push(text: &mut Vec<u8>, code: i32) -> bool {
    match (code, char::from_u32(code as u32)) {
        (_, Some(c)) => text.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        (0xD800..0xE000, _) => {
            let [second, third] = [code >> 6, code].map(|bits| 0x80 | (bits & 0x3F) as u8);
            append(text, &[0xED, second, third]);
        }
        (-0xFF..0, _) => text.push(-code as u8),
        _ => return false,
    }
    true
}

/// The first thing in a string that Unicode cannot hold, in words.
pub fn flaw(bytes: &[u8]) -> Option<&'static str> {
    let rest = &bytes[str::from_utf8(bytes).err()?.valid_up_to()..];
    Some(match surrogate(rest) {
        Some(_) => "a lone surrogate",
        None => "bytes that are not UTF-8",
    })
}

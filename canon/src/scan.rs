//! Tests on every byte of a short text, in a form that compilers vectorise. Shared with the
//! readers of `cxtm`, and not part of the stable interface.
//!
//! With plain iterators in their place, `canon` on a large XTM file runs 14% more instructions.

const LANES: usize = 16;

/// Whether `test`, which should not branch, holds for any byte.
#[inline(always)]
pub fn any_byte(text: &str, test: impl Fn(u8) -> bool) -> bool {
    any_pair(text.as_bytes(), text.as_bytes(), |byte, _| test(byte))
}

/// Whether `test` holds at any place in two slices of one length.
#[inline(always)]
pub(crate) fn any_pair(a: &[u8], b: &[u8], test: impl Fn(u8, u8) -> bool) -> bool {
    let any = |a: &[u8], b: &[u8]| {
        a.iter()
            .zip(b)
            .fold(false, |found, (&a, &b)| found | test(a, b))
    };
    // The last chunk overlaps the one before, since a scalar tail would cost more than the rest.
    match a.last_chunk::<LANES>().zip(b.last_chunk::<LANES>()) {
        Some((last_a, last_b)) => {
            let mut chunks = a
                .as_chunks::<LANES>()
                .0
                .iter()
                .zip(b.as_chunks::<LANES>().0);
            any(last_a, last_b) || chunks.any(|(a, b)| any(a, b))
        }
        None => any(a, b),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_byte_is_found_at_every_place() {
        for length in 0..50 {
            assert!(!super::any_byte(&"a".repeat(length), |byte| byte == b'!'));
            for at in 0..length {
                let text = ["a".repeat(at), "a".repeat(length - at - 1)].join("!");
                assert!(super::any_byte(&text, |byte| byte == b'!'), "{text}");
            }
        }
    }
}

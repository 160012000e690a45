//! A diff of bytes by line, in which what the eye would miss is spelled out.

use std::fmt::{Display, Write};

use similar::{Algorithm, DiffOp, DiffTag};
use unicode_normalization::UnicodeNormalization;

use crate::text;

const CONTEXT: usize = 2;
/// How many lines of each side are compared, from the first difference on. This bounds the time
/// without a clock, so that the same bytes always give the same diff.
const WINDOW: usize = 1000;
const MOST_LINES_SHOWN: usize = 60;
/// The most lines shown of one run of removed or added lines, so that the other side is seen too.
const LONGEST_RUN: usize = 20;
const MOST_BYTES_PER_LINE: usize = 240;
const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// A unified diff from `baseline` to `output`, bounded in time and size and safe to print.
pub fn byte_diff(baseline: &[u8], output: &[u8]) -> String {
    labelled_diff(["baseline", "output"], baseline, output)
}

/// In a line, how `output` differs from `baseline`.
pub fn byte_summary(baseline: &[u8], output: &[u8]) -> String {
    let (flaw, line) = Flaw::first(baseline, output);
    flaw.at_line(line)
}

/// What is wrong at the first byte in which an output differs from its baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Empty,
    ByteOrderMark,
    Utf16,
    XmlDeclaration,
    NoFinalLineFeed,
    StopsShort,
    GoesOn,
    CarriageReturn,
    TrailingSpace,
    Indentation,
    NotUtf8,
    UnicodeForm,
    Other,
}

impl Flaw {
    /// The flaw, and the number of its line.
    pub fn first(baseline: &[u8], output: &[u8]) -> (Self, usize) {
        let at = common_prefix(baseline, output);
        let start = line_start(baseline, at);
        let [old, new] =
            [baseline, output].map(|side| lines(&side[start..]).next().unwrap_or_default());
        let flaw = match (&baseline[at..], &output[at..]) {
            _ if output.is_empty() => Self::Empty,
            _ if at == 0 && output.starts_with(BOM) => Self::ByteOrderMark,
            (_, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) if at == 0 => Self::Utf16,
            _ if start == 0 && output.starts_with(b"<?xml") => Self::XmlDeclaration,
            ([b'\n'], []) => Self::NoFinalLineFeed,
            (_, []) => Self::StopsShort,
            ([], _) => Self::GoesOn,
            ([b'\n', ..], [b'\r', ..]) => Self::CarriageReturn,
            _ if old.trim_ascii_end() == new.trim_ascii_end() => Self::TrailingSpace,
            _ if old.trim_ascii() == new.trim_ascii() => Self::Indentation,
            _ if str::from_utf8(new).is_err() => Self::NotUtf8,
            _ if same_when_composed(old, new) => Self::UnicodeForm,
            _ => Self::Other,
        };
        (flaw, line_number(baseline, start))
    }

    /// The sentence for this flaw.
    pub fn at_line(self, line: impl Display) -> String {
        let what = match self {
            Self::Empty => "is empty".to_owned(),
            Self::ByteOrderMark => "starts with a byte order mark (BOM)".to_owned(),
            Self::Utf16 => "is UTF-16, not UTF-8".to_owned(),
            Self::XmlDeclaration => "starts with an XML declaration".to_owned(),
            Self::NoFinalLineFeed => "lacks the final line feed".to_owned(),
            Self::StopsShort => format!("stops short at line {line}"),
            Self::GoesOn => format!("goes on at line {line}, where the baseline has ended"),
            Self::CarriageReturn => format!("ends line {line} with CR, not with a line feed alone"),
            Self::TrailingSpace => format!("differs in trailing white space at line {line}"),
            Self::Indentation => format!("differs in indentation at line {line}"),
            Self::NotUtf8 => format!("is not UTF-8 at line {line}"),
            Self::UnicodeForm => format!(
                "has a different Unicode normalization form at line {line}; the canonical one is NFC"
            ),
            Self::Other => format!("differs from the baseline at line {line}"),
        };
        format!("the output {what}")
    }
}

/// Like [`byte_diff`], with other names for the sides.
pub fn labelled_diff(labels: [&str; 2], old: &[u8], new: &[u8]) -> String {
    let mut start = line_start(old, common_prefix(old, new));
    for _ in 0..CONTEXT {
        start = line_start(old, start.saturating_sub(1));
    }
    let first_line = line_number(old, start);
    let windows = [old, new].map(|side| lines(&side[start..]).take(WINDOW).collect::<Vec<_>>());
    let [old_rest, new_rest] = [(old, &windows[0]), (new, &windows[1])]
        .map(|(side, window)| &side[start + window.iter().map(|line| line.len()).sum::<usize>()..]);
    let [old, new] = &windows;
    let mut ops = similar::capture_diff_slices(Algorithm::Myers, old, new);
    let mut is_cut = old_rest != new_rest;
    if is_cut && ops.iter().filter(|op| op.tag() != DiffTag::Equal).count() > 1 {
        // The last change may be only the windows ending at different places.
        ops.pop_if(|op| op.tag() != DiffTag::Equal);
    }

    let mut shown = vec![
        format!("--- {}", text::one_line(labels[0])),
        format!("+++ {}", text::one_line(labels[1])),
    ];
    for hunk in similar::group_diff_ops(ops, CONTEXT) {
        if shown.len() >= MOST_LINES_SHOWN {
            is_cut = true;
            break;
        }
        let length = |range: fn(&DiffOp) -> std::ops::Range<usize>| {
            let start = first_line + range(&hunk[0]).start;
            format!(
                "{start},{}",
                hunk.iter().map(|op| range(op).len()).sum::<usize>()
            )
        };
        shown.push(format!(
            "@@ -{} +{} @@",
            length(DiffOp::old_range),
            length(DiffOp::new_range)
        ));
        for op in hunk {
            if shown.len() >= MOST_LINES_SHOWN {
                is_cut = true;
                break;
            }
            let (old, new) = (&old[op.old_range()], &new[op.new_range()]);
            if op.tag() == DiffTag::Equal {
                show_run(&mut shown, ' ', old, &[]);
            } else {
                show_run(&mut shown, '-', old, new);
                show_run(&mut shown, '+', new, old);
            }
        }
    }
    if is_cut {
        shown.push("… later differences are not shown".to_owned());
    }
    shown.join("\n") + "\n"
}

/// Shows `lines`, each with an eye to the line of `others` that stands in its place.
fn show_run(shown: &mut Vec<String>, sign: char, lines: &[&[u8]], others: &[&[u8]]) {
    for (index, line) in lines.iter().enumerate().take(LONGEST_RUN) {
        shown.push(format!(
            "{sign}{}",
            visible(line, others.get(index).copied())
        ));
        if !line.ends_with(b"\n") {
            shown.push("\\ no line feed at the end".to_owned());
        }
    }
    if lines.len() > LONGEST_RUN {
        shown.push(format!("{sign}… and more lines"));
    }
}

/// A line that is safe to print, cut to the part where it first differs from `other`.
pub fn visible(line: &[u8], other: Option<&[u8]>) -> String {
    let spell_out_all = other.is_some_and(|other| line != other && same_when_composed(line, other));
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    let trailing = line.trim_ascii_end().len();

    // A long line is cut to the part around its first difference.
    let focus = other.map_or(0, |other| common_prefix(line, other));
    let boundary = |at: usize| {
        let is_inside_character =
            |at: &usize| line.get(*at).is_some_and(|byte| byte & 0xC0 == 0x80);
        (at..at + 3)
            .find(|at| !is_inside_character(at))
            .unwrap_or(at)
            .min(line.len())
    };
    let latest_start = line.len().saturating_sub(MOST_BYTES_PER_LINE);
    let start = match focus
        .saturating_sub(MOST_BYTES_PER_LINE / 2)
        .min(latest_start)
    {
        0 => 0,
        start => boundary(start),
    };
    let end = boundary(start + MOST_BYTES_PER_LINE);

    let mut shown = String::from(if start > 0 { "…" } else { "" });
    let mut at = start;
    for chunk in line[start..end].utf8_chunks() {
        for (offset, c) in chunk.valid().char_indices() {
            match c {
                ' ' if at + offset >= trailing => shown.push('·'),
                c if spell_out_all && !c.is_ascii() => shown += &code_point(c),
                c => push_visible(&mut shown, c),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "⟨0x{byte:02X}⟩");
        }
        at += chunk.valid().len() + chunk.invalid().len();
    }
    shown + if end < line.len() { "…" } else { "" }
}

/// Adds `c`, spelled out if it is invisible or for private use, looks like a space, or would act on a terminal.
pub fn push_visible(shown: &mut String, c: char) {
    let is_invisible = matches!(c, '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{180B}'..='\u{180F}'
        | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{3164}'
        | '\u{FDD0}'..='\u{FDEF}' | '\u{FE00}'..='\u{FE0F}' | '\u{FFA0}' | '\u{FFF0}'..='\u{FFFB}' | '\u{FFFE}' | '\u{FFFF}');
    let is_private_or_a_tag = matches!(c, '\u{E000}'..='\u{F8FF}' | '\u{E0000}'..);
    match c {
        ' ' => shown.push(c),
        '\r' => shown.push_str("⟨CR⟩"),
        '\n' => shown.push_str("⟨LF⟩"),
        '\t' => shown.push_str("⟨TAB⟩"),
        '\u{FEFF}' => shown.push_str("⟨BOM⟩"),
        _ if is_invisible || is_private_or_a_tag || c.is_control() || c.is_whitespace() => {
            shown.push_str(&code_point(c))
        }
        _ => shown.push(c),
    }
}

pub fn code_point(c: char) -> String {
    format!("⟨U+{:04X}⟩", u32::from(c))
}

fn same_when_composed(one: &[u8], other: &[u8]) -> bool {
    match (str::from_utf8(one), str::from_utf8(other)) {
        (Ok(one), Ok(other)) => {
            one.trim_ascii_end() != other.trim_ascii_end() && one.nfc().eq(other.nfc())
        }
        _ => false,
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

fn common_prefix(one: &[u8], other: &[u8]) -> usize {
    const BLOCK: usize = 4096;
    let blocks = one.chunks_exact(BLOCK).zip(other.chunks_exact(BLOCK));
    let start = BLOCK * blocks.take_while(|(one, other)| one == other).count();
    start
        + one[start..]
            .iter()
            .zip(&other[start..])
            .take_while(|(one, other)| one == other)
            .count()
}

fn line_start(bytes: &[u8], at: usize) -> usize {
    memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |end| end + 1)
}

fn line_number(bytes: &[u8], at: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &bytes[..at]).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(output: &[u8], in_summary: &str, in_diff: &str) {
        let baseline = "<a>\né\n</a>\n".as_bytes();
        let (summary, diff) = (byte_summary(baseline, output), byte_diff(baseline, output));
        assert!(summary.contains(in_summary), "{summary}");
        assert!(diff.contains(in_diff), "{diff}");
    }

    #[test]
    fn what_the_eye_would_miss_is_spelled_out() {
        check(
            "<a>\r\né\r\n</a>\r\n".as_bytes(),
            "line 1 with CR",
            "+<a>⟨CR⟩\n",
        );
        check(
            "\u{FEFF}<a>\né\n</a>\n".as_bytes(),
            "byte order mark",
            "+⟨BOM⟩<a>\n",
        );
        check(
            "<a>\né  \n</a>\n".as_bytes(),
            "trailing white space at line 2",
            "+é··\n",
        );
        check(
            "<a>\né\n</a>".as_bytes(),
            "final line feed",
            "+</a>\n\\ no line feed",
        );
        check(
            "<a>\ne\u{301}\n</a>\n".as_bytes(),
            "NFC",
            "-⟨U+00E9⟩\n+e⟨U+0301⟩\n",
        );
        check(b"<a>\n\xE9\n</a>\n", "not UTF-8 at line 2", "+⟨0xE9⟩\n");
        check(b"<a>\n\0\x1b\n</a>\n", "at line 2", "+⟨U+0000⟩⟨U+001B⟩\n");
        check(b"", "is empty", "-</a>\n");
    }

    #[test]
    fn a_long_line_is_cut_around_its_difference() {
        let line = |middle| format!("{0}{middle}{0}\n", "é".repeat(50_000));
        let diff = byte_diff(line('x').as_bytes(), line('y').as_bytes());
        assert!(
            diff.contains("éxé") && diff.contains("éyé") && diff.len() < 1000,
            "{diff}"
        );
    }

    #[test]
    fn many_differences_give_a_short_diff_with_true_line_numbers() {
        let side = |mark| -> String {
            (1..=50_000)
                .map(|n| format!("{n}{}\n", if n > 9000 && n % 7 == 0 { mark } else { "" }))
                .collect()
        };
        let diff = byte_diff(side("a").as_bytes(), side("b").as_bytes());
        assert!(
            diff.contains("@@ -9000,5 +9000,5 @@\n 9000\n 9001\n-9002a\n+9002b\n"),
            "{diff}"
        );
        assert!(
            diff.lines().count() < 70 && diff.ends_with("not shown\n"),
            "{diff}"
        );
    }
}

//! Where in a JSON-LD document an error lies. oxjsonld does not say, so the place is found as the
//! end of the shortest beginning of the document that has the same error.

use std::sync::LazyLock;

use base::fault::{Position, Source};
use regex::Regex;

/// The search reads the document about twenty times, so a longer one gets no place.
const LONGEST: usize = 4 << 20;

/// `has_error` says whether a JSON text has the error that the whole of `source` has.
pub(super) fn find(source: Source<'_>, has_error: impl Fn(&str) -> bool) -> Option<Position> {
    let text = Some(source.text).filter(|it| it.len() <= LONGEST)?;
    // Each place at which a value ends, with the start of its member or item.
    let (mut values, mut start) = (Vec::new(), 0);
    for (offset, mark) in punctuation(text) {
        if matches!(mark, "," | "]" | "}") {
            values.push((start, offset));
        }
        start = offset + 1;
    }
    let first = values.partition_point(|&(_, end)| !has_error(&closed(&text[..end])));
    let &(start, _) = values.get(first)?;
    Some(source.position_of(text[start..].trim_ascii_start()))
}

/// The beginning of a JSON text, with the brackets that it leaves open closed.
fn closed(beginning: &str) -> String {
    let mut closers = Vec::new();
    for (_, mark) in punctuation(beginning) {
        match mark {
            "[" => closers.push(']'),
            "{" => closers.push('}'),
            "]" | "}" => drop(closers.pop()),
            _ => {}
        }
    }
    let mut text = beginning.to_owned();
    text.extend(closers.into_iter().rev());
    text
}

/// The brackets and commas outside strings, each with its offset.
fn punctuation(text: &str) -> impl Iterator<Item = (usize, &str)> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?:[^"\\]|\\.)*"|[\[\]{},]"#).expect("the pattern is valid")
    });
    let marks = TOKEN.find_iter(text).filter(|it| it.len() == 1);
    marks.map(|it| (it.start(), it.as_str()))
}

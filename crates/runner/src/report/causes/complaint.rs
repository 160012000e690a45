//! An engine's message with its names and numbers taken out.

use std::sync::LazyLock;

use regex::Regex;

use crate::record::Row;

const BLANK: &str = "…";
const MOST_WORDS: usize = 24;

static EXCEPTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b([A-Za-z]\w*(?:Exception|Error))(?::|$)").expect("the pattern is valid")
});
/// What is quoted or in brackets, and words that hold a digit or look like a path or an IRI.
/// A status and an encoding are matched too, so that they can be kept.
static PARTICULAR: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"status \d+|"[^"]*"?|\B'[^']*'|`[^`]*`|“[^”]*”|‘[^’]*’|<[^>]*>|\[[^\]]*\]?|\{[^}]*\}|UTF-\d+|[^\s"]*(?:[\d/\\#]|\w[.:]\w)[^\s"]*"#;
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Complaint {
    /// What must be equal in a group: the cause that the kit found, and the type of an exception.
    head: String,
    is_exception: bool,
    words: Vec<String>,
}

impl Complaint {
    pub(super) fn of(row: &Row) -> Self {
        let (mut head, mut said) = (row.cause.to_string(), row.said.as_str());
        // An exit status says little, but a stack trace names its exception.
        if row.exit_status.is_some() && row.stderr.lines().any(|line| EXCEPTION.is_match(line)) {
            "crashed".clone_into(&mut head);
            let mut lines = row.stderr.lines().rev();
            said = lines.find(|line| EXCEPTION.is_match(line)).unwrap_or(said);
        }
        // Of exceptions that wrap one another, the last is the cause.
        let exception = EXCEPTION.captures_iter(said).last();
        if let Some(found) = &exception {
            head = format!("{head}: {}", &found[1]);
            said = &said[found.get_match().end()..];
        }
        Self {
            head,
            is_exception: exception.is_some(),
            words: blanked(said),
        }
    }

    /// Whether two thirds of the words are shared, since a name need not be quoted. For one type of
    /// exception half will do. A preamble that both have, up to a colon, says nothing.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        if self.head != other.head {
            return false;
        }
        let common = self
            .words
            .iter()
            .zip(&other.words)
            .take_while(|(a, b)| a == b)
            .count();
        let colon = self.words[..common]
            .iter()
            .rposition(|word| word.ends_with(':'));
        let [ours, theirs] = [self, other].map(|it| {
            let rest = it.words.iter().skip(colon.map_or(0, |at| at + 1));
            Vec::from_iter(rest.filter(|word| *word != BLANK))
        });
        let shared = ours.iter().filter(|word| theirs.contains(word)).count();
        (if self.is_exception { 4 } else { 3 }) * shared >= ours.len() + theirs.len()
    }

    /// Takes out the words that `other` lacks.
    pub(super) fn widen(&mut self, other: &Self) {
        for word in self.words.iter_mut().filter(|word| !other.has(word)) {
            BLANK.clone_into(word);
        }
    }

    pub(super) fn title(mut self) -> String {
        self.words.dedup_by(|a, b| a == BLANK && b == BLANK);
        match self.words.iter().all(|word| word == BLANK) {
            true => self.head,
            false => format!("{}: {}", self.head, self.words.join(" ")),
        }
    }

    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|it| it == word)
    }
}

fn blanked(text: &str) -> Vec<String> {
    let text = PARTICULAR.replace_all(text, |found: &regex::Captures<'_>| match &found[0] {
        kept if kept.starts_with("status ") || kept.starts_with("UTF-") => kept.to_owned(),
        _ => BLANK.to_owned(),
    });
    let words = text.split_whitespace();
    let words = words.map(|word| if word.contains(BLANK) { BLANK } else { word });
    let mut words: Vec<_> = words.map(str::to_owned).collect();
    words.dedup_by(|a, b| a == BLANK && b == BLANK);
    words.truncate(MOST_WORDS);
    words
}

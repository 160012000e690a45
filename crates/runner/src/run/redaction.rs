//! What may enter a record or reach a terminal: no value from `[env]`, and no credential of a URL.
//!
//! Verdicts are given first, on what the engine really said. Only their words are redacted.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use memchr::memmem;
use regex::bytes::{Captures, Regex};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::record::{Record, Row};

/// The members that tie the parts of a record together, or that `verify` acts on. They are left as
/// they are at any depth.
#[rustfmt::skip]
const IDENTIFIERS: &[&str] = &[
    "id", "case", "engine", "name", "suite", "suites", "filters", "order", "digests", "fingerprint",
    "format", "kit", "transport", "emits", "syntaxes", "rejectStatuses", "environment",
];

/// The members of a row that are copied from the suite, in which anyone can read them.
#[rustfmt::skip]
const FROM_THE_SUITE: &[&str] = &[
    "description", "tags", "spec", "evidence", "criterion", "reason", "note", "input", "included",
];

/// A shorter value is replaced only where it is a whole word, unless its name says that it is secret.
const LONG_VALUE: usize = 8;
/// A part of a value that is left beside a cut is replaced if it has this many bytes.
const SHORTEST_PART: usize = 4;
/// A quotation mark or a part of an escape may stand between a cut and the part of a value.
const MOST_BYTES_AT_CUT: usize = 5;

/// The values that must not be shown. The default one leaves out only credentials.
#[derive(Clone, Default)]
pub struct Redaction {
    secrets: Vec<Secret>,
}

#[derive(Clone, PartialEq)]
struct Secret {
    variable: String,
    value: Vec<u8>,
}

/// Bytes of a text, and what is shown in their place.
type Replacement = (Range<usize>, String);

impl Redaction {
    /// Hides the value of a variable, each of its lines, and any credential in it.
    pub fn hide(&mut self, variable: &str, value: &str) {
        if is_setting(variable, value) {
            return;
        }
        let mut parts = vec![value.trim()];
        parts.extend(value.lines().map(str::trim));
        for part in parts {
            self.add(variable, part);
        }
        // An engine may take a URL apart, and print the password alone.
        for (range, _) in credentials_in(value.as_bytes()) {
            let credentials = value[range].trim_end_matches('@');
            let password = credentials.split_once(':').map_or(credentials, |it| it.1);
            self.add(variable, password);
        }
    }

    /// Also hides all that `other` hides.
    pub fn extend(&mut self, other: Self) {
        self.secrets.extend(other.secrets);
    }

    /// The text with `$NAME` for each value, and without credentials.
    pub fn text(&self, text: &str) -> String {
        if self.secrets.is_empty() {
            return without_credentials(text);
        }
        without_credentials(&replace(text, |bytes| self.values_in(bytes)))
    }

    /// Redacts every text of a finished record.
    pub fn apply(&self, record: &mut Record) {
        // The rows are taken one at a time, since a large record as JSON would take much memory.
        let mut rows = std::mem::take(&mut record.cases);
        for row in rows.iter_mut().filter(|row| has_free_text(row)) {
            self.apply_to_row(Arc::make_mut(row));
        }
        self.apply_except(record, &[]);
        record.cases = rows;
    }

    pub fn apply_to_row(&self, row: &mut Row) {
        // A check that the case itself names is no secret, and a pass rests on it.
        let check = row.check.clone();
        self.apply_except(row, FROM_THE_SUITE);
        if check.as_deref().map(str::to_lowercase) == row.reason {
            row.check = check;
        }
    }

    /// Goes through the JSON form, so that a member which is added later is redacted too.
    fn apply_except<T: Serialize + DeserializeOwned>(&self, part: &mut T, kept: &[&str]) {
        let mut json = serde_json::to_value(&*part).expect("a record can be written as JSON");
        for (pointer, text) in self.changes_in(&json, kept) {
            let mut changed = json.clone();
            *changed.pointer_mut(&pointer).expect("it was found there") = text.into();
            // What no longer reads was no free text, but an outcome or a date, say.
            if let Ok(redacted) = T::deserialize(&changed) {
                (*part, json) = (redacted, changed);
            }
        }
    }

    /// The JSON pointer and the new text of each string that must change.
    fn changes_in(&self, json: &Value, kept: &[&str]) -> Vec<(String, String)> {
        let mut changes = Vec::new();
        match json {
            Value::String(text) => {
                let redacted = self.text(text);
                if redacted != *text {
                    changes.push((String::new(), redacted));
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    for (pointer, text) in self.changes_in(item, &[]) {
                        changes.push((format!("/{index}{pointer}"), text));
                    }
                }
            }
            Value::Object(members) => {
                for (name, member) in members {
                    // A run lists its engines by name.
                    let holds_names = name == "engines" && member[0].is_string();
                    if holds_names || IDENTIFIERS.contains(&&**name) || kept.contains(&&**name) {
                        continue;
                    }
                    // The options are the user's own words, from which the command that repeats a case is made.
                    let redaction = if name == "arguments" {
                        &Self::default()
                    } else {
                        self
                    };
                    for (pointer, text) in redaction.changes_in(member, &[]) {
                        let step = name.replace('~', "~0").replace('/', "~1");
                        changes.push((format!("/{step}{pointer}"), text));
                    }
                }
            }
            _ => {}
        }
        changes
    }

    fn add(&mut self, variable: &str, value: &str) {
        // So short a value would mostly be found where it stands for something else.
        if value.len() < SHORTEST_PART {
            return;
        }
        let unescaped = Unescaped::of(value.as_bytes()).map(|it| it.bytes);
        let as_in_forms = value.replace(' ', "+").into_bytes();
        for value in [value.into(), as_in_forms].into_iter().chain(unescaped) {
            let secret = Secret {
                variable: variable.to_owned(),
                value,
            };
            if !secret.value.is_empty() && !self.secrets.contains(&secret) {
                self.secrets.push(secret);
            }
        }
    }

    fn values_in(&self, text: &[u8]) -> Vec<Replacement> {
        // The marks that the kit leaves where it clips a text or a log.
        static CUT: LazyLock<Regex> = LazyLock::new(|| regex(r"…|\n\[\d+ bytes left out\]\n"));
        let cuts = Vec::from_iter(CUT.find_iter(text).map(|cut| cut.range()));
        let mut found = Vec::new();
        for secret in &self.secrets {
            let mut ranges = secret.whole_in(text);
            for (index, cut) in cuts.iter().enumerate() {
                let next = cuts.get(index + 1).map(|next| next.start);
                ranges.extend(secret.start_before(text, cut.start));
                ranges.extend(secret.end_after(text, cut.end));
                ranges.extend(next.and_then(|next| secret.middle_in(text, cut.end..next)));
            }
            for range in ranges {
                found.push((range, format!("${}", secret.variable)));
            }
        }
        found
    }
}

impl Secret {
    fn whole_in(&self, text: &[u8]) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for start in memmem::find_iter(text, &self.value) {
            let end = start + self.value.len();
            let neighbours = [text[..start].last(), text.get(end)];
            let is_in_word = neighbours
                .into_iter()
                .flatten()
                .any(u8::is_ascii_alphanumeric);
            if self.value.len() >= LONG_VALUE || !is_in_word || names_a_secret(&self.variable) {
                found.push(start..end);
            }
        }
        found
    }

    /// The start of the value, if that is what stands before the cut.
    fn start_before(&self, text: &[u8], cut: usize) -> Option<Range<usize>> {
        for length in (SHORTEST_PART..self.value.len()).rev() {
            for end in cut.saturating_sub(MOST_BYTES_AT_CUT)..=cut {
                if text[..end].ends_with(&self.value[..length]) {
                    return Some(end - length..end);
                }
            }
        }
        None
    }

    /// The end of the value, if that is what follows the cut.
    fn end_after(&self, text: &[u8], cut: usize) -> Option<Range<usize>> {
        for length in (SHORTEST_PART..self.value.len()).rev() {
            for start in cut..=text.len().min(cut + MOST_BYTES_AT_CUT) {
                if text[start..].starts_with(&self.value[self.value.len() - length..]) {
                    return Some(start..start + length);
                }
            }
        }
        None
    }

    /// The stretch between two cuts, if it comes from the middle of the value.
    fn middle_in(&self, text: &[u8], stretch: Range<usize>) -> Option<Range<usize>> {
        let inner =
            stretch.start + MOST_BYTES_AT_CUT..stretch.end.checked_sub(MOST_BYTES_AT_CUT)?;
        let inner = text.get(inner).filter(|it| it.len() >= SHORTEST_PART)?;
        memmem::find(&self.value, inner).map(|_| stretch)
    }
}

/// Whether a row has any text that is neither an identifier nor from the suite. Most passes have none.
fn has_free_text(row: &Row) -> bool {
    // Every member is named, so that whoever adds one has to decide which kind it is.
    #[rustfmt::skip]
    let Row {
        known_failure, check, cause, said, message, detail, diff, stderr,
        id: _, engine: _, digests: _,
        description: _, tags: _, spec: _, evidence: _, criterion: _, reason: _, note: _, input: _, included: _,
        outcome: _, kind: _, response: _, disputed: _, flaky: _, not_deterministic: _, duration_ms: _,
        exit_status: _, times_asked: _, duplicates_removed: _, output_unreadable: _,
    } = row;
    let texts = [cause, said, message, detail, diff, stderr];
    known_failure.is_some() || check.is_some() || texts.iter().any(|text| !text.is_empty())
}

/// Whether the variable sets the language or the time zone, or the value is a switch.
fn is_setting(variable: &str, value: &str) -> bool {
    static LOCALE: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)^((C|[a-z]{2}_[a-z]{2})\.)?UTF-?8$"));
    let switches = ["true", "false", "none", "null"];
    variable.starts_with("LC_") && !names_a_secret(variable)
        || ["LANG", "LANGUAGE", "TZ"].contains(&variable)
        || LOCALE.is_match(value.as_bytes())
        || switches.contains(&value.to_lowercase().as_str())
}

fn names_a_secret(variable: &str) -> bool {
    static WORDS: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)pass|pw|secret|token|key|cred|auth|(^|_)pin($|_)"));
    WORDS.is_match(variable.as_bytes())
}

/// The text without the users and passwords of URLs, and with `***` for passwords that are parameters.
pub fn without_credentials(text: &str) -> String {
    replace(text, credentials_in)
}

fn credentials_in(text: &[u8]) -> Vec<Replacement> {
    static MAY_HOLD: LazyLock<Regex> = LazyLock::new(|| regex(r"[@=…]|--|-u"));
    static SCHEME: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?:[:\s'"=]|^)//"#));
    // Database drivers also take a user and a password without `//` before them.
    static BARE: LazyLock<Regex> = LazyLock::new(|| {
        let oracle = r"jdbc:oracle:\w+:([^\s/@]+/\S+@)|(\w+/[^\s/@]+@)//";
        let usual = r#"([\w.%+-]+:[^\s"'<>`/\\][^\s"<>`]*@)[\w\[(/]"#;
        regex(&format!(r#"(?:^|[\s='"(,`\[])(?:{oracle}|{usual})"#))
    });
    // These only look like that: other kinds of IRI, a URL, and the digest of an image.
    static NOT_BARE: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)^(mailto|urn|tag|acct|xmpp|npm|jdbc):|^[^@]*(://|@sha256:)"));
    static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
        let names = [
            r"(?:password|passwd|passphrase|secret|api[_-]?key|[_-]token)=|\b(?:password|passwd) = ",
            r"(?:[?&;#]|--)(?:[\w.-]*[_.-])?(?:pwd|pass|key|sig|signature|auth|credentials?|jwt)=",
            r"(?:[?&;#]|--)[\w.-]*(?:token|accesskey|secretkey)=",
            r"--(?:password|token|api-key) +",
            r#"(?:\s-u ?|--(?:proxy-)?user[ =])['"]?[\w.@-]{2,}:"#,
        ];
        let value = r#"'([^'\n]+)'|"([^"\n]+)"|([^\s&;"'<>`]+)"#;
        regex(&format!("(?i)(?:{})(?:{value})", names.join("|")))
    });
    // A variable or a placeholder only says where the credential comes from.
    static STAND_IN: LazyLock<Regex> =
        LazyLock::new(|| regex(r"^(\$[A-Z_]\w*|\$?\{\w+\})[.,:)]?$"));

    let mut found = Vec::new();
    // Most texts end here, so that most runs never build the patterns.
    if !MAY_HOLD.is_match(text) {
        return found;
    }
    for scheme in SCHEME.find_iter(text) {
        if let Some(length) = user_information(&text[scheme.end()..]) {
            found.push((scheme.end()..scheme.end() + length, String::new()));
        }
    }
    for captures in BARE.captures_iter(text) {
        let range = first_group(&captures);
        let with_host = &text[range.start..text.len().min(range.end + "sha256:".len())];
        if !NOT_BARE.is_match(with_host) {
            found.push((range, String::new()));
        }
    }
    for captures in PARAMETER.captures_iter(text) {
        let range = first_group(&captures);
        if !STAND_IN.is_match(&text[range.clone()]) {
            found.push((range, "***".to_owned()));
        }
    }
    found
}

/// The length of the `user:password@` at the start of what follows a URL's `//`. People leave
/// `@` and `/` in a password unescaped, so it ends at the last `@`.
fn user_information(rest: &[u8]) -> Option<usize> {
    static END: LazyLock<Regex> = LazyLock::new(|| regex(r#"[\s"<>`]|://|$"#));
    // An `@` after these belongs to the path, the query or the fragment.
    static HOST: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"^([^:@/?#]*|(localhost|\[[^\]]*\]|[^:@/?#]*\.[^:@/?#]*)(:\d*)?)[/?#]|^[^@]*:\d+/([^@]*/)?@",
        )
    });
    static CLIPPED: LazyLock<Regex> = LazyLock::new(|| regex(r"^([^:@/\[]*:\d*[^\d/@…][^@…]*)…"));
    let url = &rest[..END.find(rest)?.start()];
    if HOST.is_match(url) {
        return None;
    }
    match memchr::memrchr(b'@', url) {
        Some(at) => Some(at + 1),
        None => Some(CLIPPED.captures(url)?[1].len()),
    }
}

/// Makes the replacements that `find` asks for in the text, as it is and with its escapes decoded.
fn replace(text: &str, find: impl Fn(&[u8]) -> Vec<Replacement>) -> String {
    let mut found = find(text.as_bytes());
    if let Some(unescaped) = Unescaped::of(text.as_bytes()) {
        for (range, shown) in find(&unescaped.bytes) {
            let offsets = &unescaped.offsets;
            found.push((offsets[range.start]..offsets[range.end], shown));
        }
    }
    // Of two that start together the longer wins, as a whole value does over its first line.
    found.sort_by_key(|(range, _)| (range.start, usize::MAX - range.end));
    let (mut result, mut done) = (String::new(), 0);
    for (range, shown) in found {
        let start = text.floor_char_boundary(range.start);
        if start >= done {
            result.extend([&text[done..start], &shown]);
        }
        done = done.max(text.ceil_char_boundary(range.end));
    }
    result + &text[done..]
}

/// A text with the escapes of URLs, JSON, XML and the kit's own diffs decoded.
struct Unescaped {
    bytes: Vec<u8>,
    /// Where in the text each byte comes from, and then the text's length.
    offsets: Vec<usize>,
}

impl Unescaped {
    /// `None` if the text has no escape.
    fn of(text: &[u8]) -> Option<Self> {
        // A text that is quoted twice has its backslashes doubled, so a run counts as one.
        static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
            let escapes = [
                r"%(?<byte>[[:xdigit:]]{2})",
                r"\\+u(?<high>[dD][89abAB][[:xdigit:]]{2})\\+u(?<low>[[:xdigit:]]{4})",
                r"\\+u([[:xdigit:]]{4})|\\+u\{([[:xdigit:]]+)\}",
                r"&#x([[:xdigit:]]+);|⟨U\+([[:xdigit:]]+)⟩|&#(?<decimal>\d+);",
                r"\\+[nrt]?|&(?:amp|lt|gt|quot|apos);|⟨(?:CR|LF|TAB)⟩",
            ];
            regex(&escapes.join("|"))
        });
        if !ESCAPE.is_match(text) {
            return None;
        }
        let (mut bytes, mut offsets, mut done) = (Vec::new(), Vec::new(), 0);
        for escape in ESCAPE.captures_iter(text) {
            let range = escape.get_match().range();
            bytes.extend(&text[done..range.start]);
            offsets.extend(done..range.start);
            bytes.extend(meaning_of(&escape).as_deref().unwrap_or_default());
            offsets.resize(bytes.len(), range.start);
            done = range.end;
        }
        bytes.extend(&text[done..]);
        offsets.extend(done..=text.len());
        Some(Self { bytes, offsets })
    }
}

/// The bytes that an escape stands for. Backslashes alone stand for nothing.
fn meaning_of(escape: &Captures<'_>) -> Option<Cow<'static, [u8]>> {
    let Some(digits) = escape.iter().skip(1).flatten().next() else {
        let name = str::from_utf8(&escape[0]).ok()?.trim_start_matches('\\');
        return Some(Cow::Borrowed(match name {
            "n" | "⟨LF⟩" => b"\n",
            "r" | "⟨CR⟩" => b"\r",
            "t" | "⟨TAB⟩" => b"\t",
            "&amp;" => b"&",
            "&lt;" => b"<",
            "&gt;" => b">",
            "&quot;" => b"\"",
            "&apos;" => b"'",
            _ => return None,
        }));
    };
    let number =
        |digits: &[u8], radix| u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok();
    let radix = if escape.name("decimal").is_some() {
        10
    } else {
        16
    };
    let code = number(digits.as_bytes(), radix)?;
    if escape.name("byte").is_some() {
        return Some(vec![code as u8].into());
    }
    let character = match escape.name("low") {
        Some(low) => {
            let pair = [code as u16, number(low.as_bytes(), 16)? as u16];
            char::decode_utf16(pair).next()?.ok()?
        }
        None => char::from_u32(code)?,
    };
    Some(character.to_string().into_bytes().into())
}

fn first_group(captures: &Captures<'_>) -> Range<usize> {
    let mut groups = captures.iter().skip(1).flatten();
    groups.next().expect("each branch has a group").range()
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Outcome, Response};

    fn hiding(variable: &str, value: &str) -> Redaction {
        let mut redaction = Redaction::default();
        redaction.hide(variable, value);
        redaction
    }

    #[test]
    fn a_value_is_replaced_in_any_spelling() {
        let redaction = hiding("A", "p\"é/w&d 😀\\7731");
        for spelling in [
            "p\"é/w&d 😀\\7731",
            r#"p\"é/w&d 😀\\7731"#,
            r#"p\"\u00e9\/w\u0026d \ud83d\ude00\\7731"#,
            r#"p\\\"é/w&d 😀\\\\7731"#,
            "p%22%C3%A9%2Fw%26d%20%F0%9F%98%80%5C7731",
            "p%22%c3%a9/w%26d+%f0%9f%98%80%5c7731",
            "p&quot;&#233;/w&amp;d &#x1F600;\\7731",
        ] {
            assert_eq!(
                redaction.text(&format!("<{spelling}>")),
                "<$A>",
                "{spelling}"
            );
        }
    }

    #[test]
    fn the_lines_and_the_password_of_a_value_are_replaced() {
        let key = hiding("PEM", "first-line-1\r\nsecond-line-2\n");
        assert_eq!(key.text("+first-line-1\n+second-line-2"), "+$PEM\n+$PEM");
        assert_eq!(key.text(r#""first-line-1\r\nsecond-line-2""#), r#""$PEM""#);
        let dsn = hiding("DSN", "postgres://me:hunter%402@db/x");
        assert_eq!(
            dsn.text("postgres at db: hunter@2?"),
            "postgres at db: $DSN?"
        );
    }

    #[test]
    fn what_a_cut_leaves_of_a_value_is_replaced() {
        let redaction = hiding("A", "0123456789/abcdefghijklmnopqrstuvwxyz");
        for (text, redacted) in [
            ("x 012345…", "x $A…"),
            ("x 0123456789%2…", "x $A%2…"),
            ("…\"uvwxyz\" x", "…\"$A\" x"),
            ("…3456789/abcdefghijklm…", "…$A…"),
            (
                "01234\n[9 bytes left out]\nwxyz",
                "$A\n[9 bytes left out]\n$A",
            ),
            ("012345 and wxyz", "012345 and wxyz"),
        ] {
            assert_eq!(redaction.text(text), redacted);
        }
    }

    #[test]
    fn a_trivial_value_stays() {
        let text = "line 1 of 1.4.0 is not C.UTF-8 or utf-8, true, in debug; 1234 and 12345";
        for value in ["", "1", "C.UTF-8", "utf-8", "true", "ebug"] {
            assert_eq!(hiding("MODE", value).text(text), text, "{value}");
        }
        for (variable, end) in [
            ("MODE", "$MODE and 12345"),
            ("LC_TOKEN", "$LC_TOKEN and $LC_TOKEN5"),
        ] {
            assert!(hiding(variable, "1234").text(text).ends_with(end));
        }
    }

    #[test]
    fn credentials_are_left_out_in_any_spelling() {
        for (text, redacted) in [
            ("https://me:pw@h/a", "https://h/a"),
            ("HTTPS://token@h", "HTTPS://h"),
            ("x://me:p@w/d#?@h:1/a b@c", "x://h:1/a b@c"),
            ("x://me:12/w@h", "x://h"),
            ("redis://:pw@h,x://me:pw@i", "redis://h,x://i"),
            ("jdbc:mysql://me:pw@h", "jdbc:mysql://h"),
            (r#""x:\/\/me:p%40w@h""#, r#""x:\/\/h""#),
            ("?u=x%3A%2F%2Fme%3Apw%40h", "?u=x%3A%2F%2Fh"),
            ("--dsn=me:p/w@tcp(h:1)/db", "--dsn=tcp(h:1)/db"),
            ("jdbc:oracle:thin:me/pw@h", "jdbc:oracle:thin:h"),
            (
                "x://h/?a=1&Password=pw&access_token=t",
                "x://h/?a=1&Password=***&access_token=***",
            ),
            ("host=h password='p w' a=1", "host=h password='***' a=1"),
            ("Server=h;Pwd=pw;", "Server=h;Pwd=***;"),
            ("curl -u me:pw x", "curl -u me:*** x"),
            (
                "curl -ume:pw --proxy-user me:pw",
                "curl -ume:*** --proxy-user me:***",
            ),
            ("me/pw@//h:1521/a", "//h:1521/a"),
            ("password = pw", "password = ***"),
            ("at x://me:secr…", "at x://…"),
        ] {
            assert_eq!(without_credentials(text), redacted);
        }
        for text in [
            "https://example.org/@me https://example.org:8/a@b?c=d@e http://[::1]:80/a@b",
            "mailto:me@example.org git@example.org:a/b file:///a@b image:1@sha256:00",
            r#"ex:a "b"@en, token=EOF, --password=$PASSWORD, http://localhost:80…"#,
        ] {
            assert_eq!(without_credentials(text), text);
        }
    }

    #[test]
    fn only_the_free_texts_of_a_row_change() {
        let row = |text: &str| Row {
            id: "a/in/accepted".to_owned(),
            description: "accepted".into(),
            outcome: Outcome::Failed,
            response: Some(Response::Accepted),
            message: text.into(),
            stderr: text.into(),
            ..Row::default()
        };
        let mut redacted = row("accepted");
        hiding("A", "accepted").apply_to_row(&mut redacted);
        assert_eq!(redacted, row("$A"));
    }
}

//! Command lines with placeholders. No shell is involved, so a file name stays one argument.

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

/// A command line, split into words before its placeholders are filled.
#[derive(Debug, Clone)]
pub(super) struct Template {
    line: String,
    words: Vec<String>,
}

/// Placeholders, braces included, with their values.
pub(super) type Values<'a> = [(&'a str, &'a str)];

impl Template {
    pub(super) fn parse(line: &str) -> Result<Self> {
        let words = split(line, cfg!(windows))
            .with_context(|| format!("the command `{line}` has a quote that is not closed"))?;
        ensure!(!words.is_empty(), "the command is empty");
        if let Some(operator) = shell_operator(line) {
            bail!(
                "the command `{line}` holds `{operator}`, but commands run without a shell; \
                 put it in a script, or write: sh -c 'COMMANDS \"$1\"' sh {{}}"
            );
        }
        Ok(Self {
            line: line.to_owned(),
            words,
        })
    }

    pub(super) fn line(&self) -> &str {
        &self.line
    }

    pub(super) fn words(&self) -> &[String] {
        &self.words
    }

    pub(super) fn uses(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    /// Each placeholder of the form `{input:NAME}`.
    pub(super) fn named_inputs(&self) -> impl Iterator<Item = &str> {
        self.words.iter().flat_map(|word| {
            let starts = word.match_indices("{input:");
            starts.filter_map(|(at, _)| word[at..].split_inclusive('}').next())
        })
    }

    /// The program and its arguments.
    pub(super) fn fill(&self, values: &Values<'_>) -> Vec<String> {
        self.words.iter().map(|word| fill(word, values)).collect()
    }
}

/// The words of a line, as a POSIX shell finds them. Where paths hold backslashes, one escapes only
/// a double quote.
fn split(line: &str, keeps_backslashes: bool) -> Option<Vec<String>> {
    if !keeps_backslashes {
        return shlex::split(line);
    }
    // No argument can hold a NUL, so that stands in for a backslash.
    let words = shlex::split(&line.replace('\\', "\0").replace("\0\"", "\\\""))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// The first word that shows that the user expected a shell. An operator that is quoted, or inside
/// a word as in `s|a|b|`, may well be an argument.
fn shell_operator(line: &str) -> Option<String> {
    let pattern = |text| Regex::new(text).expect("the pattern is valid");
    let quoted = pattern(r#"(?s)'[^']*'|"(\\.|[^"\\])*"|\\."#);
    let operator = pattern(r"^(\d*|&)[<>]([^=]|$)|^(\||&&|[&;]$)|\{\}[<>|;&]");
    let bare = quoted.replace_all(line, "…");
    let mut words = bare
        .split_whitespace()
        .take_while(|it| !it.starts_with('#'));
    words
        .find(|word| operator.is_match(word))
        .map(str::to_owned)
}

/// Fills in one pass, so that braces in a value are never taken for a placeholder.
pub(super) fn fill(text: &str, values: &Values<'_>) -> String {
    let mut filled = String::new();
    let mut rest = text;
    while let Some(brace) = rest.find('{') {
        filled.push_str(&rest[..brace]);
        rest = &rest[brace..];
        let known = values
            .iter()
            .find(|(placeholder, _)| rest.starts_with(placeholder));
        let (placeholder, value) = known.copied().unwrap_or(("{", "{"));
        filled.push_str(value);
        rest = &rest[placeholder.len()..];
    }
    filled + rest
}

/// The parts of a text that stay the same however it is filled.
pub(super) fn between_placeholders(text: &str) -> Vec<&str> {
    let names = r"\{(|base|syntax|inputs|input:[^}]*|dir|scratch|cxtm|port|url|fixture)\}";
    let placeholder = Regex::new(names).expect("the pattern is valid");
    placeholder.split(text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_one_word_and_is_not_filled_again() {
        let template = Template::parse("run --in={} '{syntax} x' {other}").unwrap();
        let words = template.fill(&[("{}", "a b; {syntax}"), ("{syntax}", "ctm")]);
        assert_eq!(words, ["run", "--in=a b; {syntax}", "ctm x", "{other}"]);
    }

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let line = r#"C:\tools\read.exe "\\host\my maps\a" 'b\c' "say \"hi\"" {}"#;
        let words = [
            r"C:\tools\read.exe",
            r"\\host\my maps\a",
            r"b\c",
            r#"say "hi""#,
            "{}",
        ];
        assert_eq!(split(line, true).unwrap(), words);
        assert_eq!(split(r"my\ parser", false).unwrap(), ["my parser"]);
    }

    #[test]
    fn a_bare_shell_operator_is_refused() {
        for word in
            "| |b || && & ; < <in > >out >>log 2>/dev/null 2> 2>&1 &>all >&2 {}>out {};".split(' ')
        {
            let error = Template::parse(&format!("a {word} b")).unwrap_err();
            assert!(
                error.to_string().contains(&format!("holds `{word}`")),
                "{error}"
            );
        }
        for line in [
            "sh -c 'a 2>/dev/null | b' '|'",
            r#"a "b \" >c" \> \; '2>d'"#,
            "sed s|a|b| --version >=2 --to=a>b {} # > comment",
        ] {
            assert!(Template::parse(line).is_ok(), "{line}");
        }
    }
}

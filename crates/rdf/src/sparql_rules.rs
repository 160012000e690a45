//! The rules of SPARQL's syntax that spargebra does not enforce. They are checked on a text that it
//! has accepted.

use std::sync::LazyLock;

use base::fault::{Position, Result, Source};
use regex::{Captures, Regex};

const AGGREGATES: [&str; 7] = [
    "COUNT",
    "SUM",
    "MIN",
    "MAX",
    "AVG",
    "SAMPLE",
    "GROUP_CONCAT",
];

/// Strings, comments, IRIs, variables, prefixed names, words and brackets.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let tokens = [
        r#""""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''"#,
        r#""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#,
        r"#[^\r\n]*",
        r#"<<|(?<iri><[^<>"{}|^`\x00-\x20]*>)"#,
        r"[?$][\w·]+|:(?:[\w·.:%-]|\\.)*|\w+|[(){}]",
    ];
    Regex::new(&format!("(?s){}", tokens.join("|"))).expect("the pattern is valid")
});

/// `reprint` parses a text and prints it again.
pub(super) fn check(source: Source<'_>, reprint: impl Fn(&str) -> Option<String>) -> Result<()> {
    check_aggregates(source)?;
    let Some(printed) = reprint(&without_ambiguity(source.text)) else {
        let fault = Position::default()
            .syntax("a comparison is written so that `<` and the next `>` enclose an IRI");
        return Err(fault.with_help("put a space after the operator `<`"));
    };
    check_triple_terms(&printed)
}

fn tokens(text: &str) -> impl Iterator<Item = regex::Match<'_>> {
    let is_comment = |token: &regex::Match<'_>| token.as_str().starts_with('#');
    TOKEN.find_iter(text).filter(move |it| !is_comment(it))
}

fn check_aggregates(source: Source<'_>) -> Result<()> {
    // For each open bracket, whether what it holds is inside an aggregate of the same query.
    let (mut open, mut previous) = (Vec::new(), "");
    for token in tokens(source.text) {
        match token.as_str() {
            "(" => {
                let is_inside = open.last() == Some(&true);
                let is_call = AGGREGATES
                    .iter()
                    .any(|it| it.eq_ignore_ascii_case(previous));
                if is_inside && is_call {
                    let at = source.position_of(previous);
                    return Err(at.syntax("an aggregate cannot stand inside another"));
                }
                open.push(is_inside || is_call);
            }
            "{" => open.push(false),
            ")" | "}" => drop(open.pop()),
            _ => {}
        }
        previous = token.as_str();
    }
    Ok(())
}

/// A text that is as valid as the given one, but that the parser cannot misread.
///
/// The longest token wins, so `?a<1&&2>?b` holds an IRI, where the parser sees two comparisons.
/// Each IRI is therefore replaced by one that can be nothing else. The parser also takes
/// `<<( … )>>` in an expression for a call of `TRIPLE`, which allows more. So real calls become
/// calls of `IF`, which has as many arguments.
fn without_ambiguity(text: &str) -> String {
    let replace = |token: &Captures<'_>| match &token[0] {
        _ if token.name("iri").is_some() => "<urn:x>".to_owned(),
        word if word.eq_ignore_ascii_case("TRIPLE") => "IF".to_owned(),
        other => other.to_owned(),
    };
    TOKEN.replace_all(text, replace).into_owned()
}

/// In `printed`, each call of `TRIPLE` stands for a triple term in an expression.
fn check_triple_terms(printed: &str) -> Result<()> {
    for call in tokens(printed).filter(|it| it.as_str() == "TRIPLE") {
        let arguments = printed[call.end()..].strip_prefix('(');
        if arguments.is_some_and(|it| !it.starts_with(['<', '?'])) {
            return Err(Position::default().syntax(
                "in an expression, the subject of a triple term must be an IRI or a variable",
            ));
        }
    }
    Ok(())
}

//! The keywords by which CTM, LTM and SPARQL name another document.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::words;
use model::outside::regex;

/// Two searches, either of which refuses a document. Each makes up for what the other may miss.
struct Directives {
    /// A keyword with what may be its target. This is refused wherever it stands.
    whole: Regex,
    /// A keyword alone. This is refused unless it stands in a comment or a string.
    keyword: Regex,
    comments_and_strings: Regex,
}

const STRING: &str = r#""""(?s:[^\\]|\\.)*?"""|"(?:[^"\\\r\n]|\\.)*""#;
const IRI: &str = r#"<[^\s<>"]*>"#;
/// White space and whole lines of comment.
const GAP: &str = r"(?:\s|#[^\r\n]*[\r\n])*";

pub(super) fn in_ctm(text: &str) -> Option<String> {
    static CTM: LazyLock<Directives> = LazyLock::new(|| {
        Directives::new(
            r"%\s*(?:include|mergemap)",
            &format!(r#"{GAP}(?:#\(|[<"]\S|[^\s:#]*:\S|[^\s#]*[./\\]\w)\S*"#),
            &format!(r"{STRING}|{IRI}|#\((?s:.*?)\)#|#[^\r\n]*"),
        )
    });
    CTM.find(text)
}

pub(super) fn in_ltm(text: &str) -> Option<String> {
    static LTM: LazyLock<Directives> = LazyLock::new(|| {
        Directives::new(
            r"#\s*(?:include|mergemap)",
            r#"\s*(?:/\*|")\S*"#,
            r#""[^"]*"|(?s:/\*.*?\*/|\[\[.*?\]\])"#,
        )
    });
    LTM.find(text)
}

/// SRL has the tokens of SPARQL, and adds `IMPORTS`.
pub(super) fn in_sparql(text: &str) -> Option<String> {
    static SPARQL: LazyLock<Directives> = LazyLock::new(|| {
        // A keyword needs no space around it: `ASKFROM<a>` is a query.
        Directives::new(
            "(?:load|from|using|service|imports)",
            &format!(r"(?:{GAP}(?:named|silent))?{GAP}(?:[<?$]\S|[^\s:#]*:(?:[^/]|$))\S*"),
            &format!(r"{STRING}|'''(?s:[^\\]|\\.)*?'''|'(?:[^'\\\r\n]|\\.)*'|{IRI}|#[^\r\n]*"),
        )
    });
    // Variables, local names and absolute IRIs, of which no parser makes a keyword. Each keeps its
    // start, so that it can still be seen to be a target.
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"([?$])\w+|(:)\w[\w-]*|(<)https?://[^\s<>"'\\]*>"#));
    let shortened = |name: &Captures<'_>| match name.extract().1 {
        ["<"] => "<…>".to_owned(),
        [start] => format!("{start}…"),
    };
    SPARQL.find(&NAME.replace_all(text, shortened))
}

impl Directives {
    fn new(keyword: &str, target: &str, comments_and_strings: &str) -> Self {
        Self {
            whole: regex(&format!("(?i){keyword}{target}")),
            keyword: regex(&format!("(?i){keyword}")),
            comments_and_strings: regex(comments_and_strings),
        }
    }

    fn find(&self, text: &str) -> Option<String> {
        let code = self.comments_and_strings.replace_all(text, " ");
        words(&self.whole, text).or_else(|| words(&self.keyword, &code))
    }
}

//! The regular expressions of XML Schema (part 2, appendix F), translated for the `regex` crate,
//! which matches in linear time.
//!
//! The dialects look alike and differ: here a pattern matches the whole value, `^` and `$` are
//! ordinary characters, classes subtract, and `.`, `\s` and `\w` stand for other sets. So nothing
//! is passed through: each construct is parsed and written anew.

use std::sync::Arc;

use regex::{Regex, RegexBuilder};

/// How deep groups and subtractions may nest.
const MAX_DEPTH: usize = 40;
/// How large a compiled pattern may be, in MiB.
const MAX_SIZE: usize = 64;

const NAME_START: &str = r":A-Z_a-z\xC0-\xD6\xD8-\xF6\xF8-\u02FF\u0370-\u037D\u037F-\u1FFF\u200C\u200D\u2070-\u218F\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFDCF\uFDF0-\uFFFD\x{10000}-\x{EFFFF}";
const NAME_REST: &str = r"\-.0-9\xB7\u0300-\u036F\u203F\u2040";
const CATEGORIES: &str = "L Lu Ll Lt Lm Lo M Mn Mc Me N Nd Nl No P Pc Pd Ps Pe Pi Pf Po Z Zs Zl Zp S Sm Sc Sk So C Cc Cf Co Cn";

#[derive(Clone)]
pub(super) struct Pattern(Arc<(String, Regex)>);

#[derive(Debug, PartialEq, Eq)]
pub(super) enum PatternError {
    /// It breaks the grammar.
    Malformed(String),
    /// It may be well formed, but we cannot run it.
    Untranslatable(String),
}

type Translated<T = String> = Result<T, PatternError>;

impl Pattern {
    pub(super) fn new(text: &str) -> Translated<Self> {
        let mut parser = Parser {
            text,
            rest: text,
            depth: 0,
        };
        let translated = parser.reg_exp()?;
        if parser.eat(")") {
            return Err(parser.malformed("`)` closes no group"));
        }
        let regex = RegexBuilder::new(&format!(r"\A(?:{translated})\z"))
            .size_limit(MAX_SIZE << 20)
            .build();
        match regex {
            Ok(regex) => Ok(Self(Arc::new((text.to_owned(), regex)))),
            Err(regex::Error::CompiledTooBig(_)) => Err(too_large()),
            Err(error) => Err(PatternError::Untranslatable(error.to_string())),
        }
    }

    pub(super) fn matches(&self, value: &str) -> bool {
        self.0.1.is_match(value)
    }

    /// Whether it holds a `^` or `$` that another dialect would take for an anchor.
    pub(super) fn looks_anchored(&self) -> bool {
        let (mut chars, mut depth) = (self.as_str().chars(), 0_usize);
        while let Some(c) = chars.next() {
            match c {
                '\\' => drop(chars.next()),
                '[' => depth += 1,
                ']' => depth = depth.saturating_sub(1),
                '^' | '$' if depth == 0 => return true,
                _ => {}
            }
        }
        false
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0.0
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
}

/// What an escape or a member of a class stands for.
enum Member {
    Char(char),
    Class(String),
}

impl Parser<'_> {
    // regExp ::= piece* ('|' piece*)*
    // piece  ::= atom quantifier?
    fn reg_exp(&mut self) -> Translated {
        let mut out = String::new();
        while !self.rest.is_empty() && !self.rest.starts_with(')') {
            if self.eat("|") {
                out.push('|');
            } else {
                out += &self.atom()?;
                out += &self.opt_quantifier()?;
            }
        }
        Ok(out)
    }

    // atom ::= Char | '.' | escape | charClassExpr | '(' regExp ')'
    fn atom(&mut self) -> Translated {
        match self.next("the pattern ends early")? {
            '(' => {
                let inner = self.nested(Self::reg_exp)?;
                self.expect(")", "a group is not closed")?;
                Ok(format!("(?:{inner})"))
            }
            '[' => self.nested(Self::char_class_expr),
            '.' => Ok(r"[^\n\r]".to_owned()),
            '\\' => Ok(self.escape()?.translate()),
            c @ ('?' | '*' | '+' | '{') => {
                Err(self.malformed(&format!("`{c}` has nothing to repeat")))
            }
            c @ (']' | '}') => Err(self.malformed(&format!("`{c}` must be escaped"))),
            c => Ok(literal(c)),
        }
    }

    // quantifier ::= [?*+] | '{' digits (',' digits?)? '}'
    fn opt_quantifier(&mut self) -> Translated {
        if let Some(mark) = ["?", "*", "+"].into_iter().find(|mark| self.eat(mark)) {
            return Ok(mark.to_owned());
        }
        if !self.eat("{") {
            return Ok(String::new());
        }
        let min = self
            .opt_number()?
            .ok_or_else(|| self.malformed("a number must follow `{`"))?;
        let max = if self.eat(",") {
            self.opt_number()?
        } else {
            Some(min)
        };
        self.expect("}", "a quantifier is not closed")?;
        match max {
            Some(max) if max < min => Err(self.malformed("the maximum is below the minimum")),
            Some(max) => Ok(format!("{{{min},{max}}}")),
            None => Ok(format!("{{{min},}}")),
        }
    }

    fn opt_number(&mut self) -> Translated<Option<u32>> {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        (!digits.is_empty())
            .then(|| digits.parse().map_err(|_| too_large()))
            .transpose()
    }

    // charClassExpr ::= '[' '^'? charRange+ ('-' charClassExpr)? ']'
    fn char_class_expr(&mut self) -> Translated {
        let negation = if self.eat("^") { "^" } else { "" };
        let mut members = self.char_range(true)?;
        while !self.rest.starts_with(']') && !self.rest.starts_with("-[") {
            members += &self.char_range(false)?;
        }
        let mut class = format!("[{negation}{members}]");
        if self.eat("-[") {
            class = format!("[{class}--{}]", self.nested(Self::char_class_expr)?);
        }
        self.expect("]", "a class must end after its subtraction")?;
        Ok(class)
    }

    // charRange ::= member ('-' member)?, or a '-' that is first or last in its class
    fn char_range(&mut self, is_first: bool) -> Translated {
        let at_edge = |rest: &str| rest.starts_with("-]") || rest.starts_with("--[");
        if (is_first || at_edge(self.rest)) && self.eat("-") {
            return Ok(literal('-'));
        }
        let first = self.member()?;
        if at_edge(self.rest) || self.rest.starts_with("-[") || !self.eat("-") {
            return Ok(first.translate());
        }
        match (first, self.member()?) {
            (Member::Char(a), Member::Char(b)) if a <= b => {
                Ok(format!("{}-{}", literal(a), literal(b)))
            }
            (Member::Char(_), Member::Char(_)) => Err(self.malformed("the range runs backwards")),
            _ => Err(self.malformed("a range must lie between two single characters")),
        }
    }

    fn member(&mut self) -> Translated<Member> {
        match self.next("a class is not closed")? {
            '\\' => self.escape(),
            c @ ('[' | ']' | '-') => Err(self.malformed(&format!("`{c}` must be escaped here"))),
            c => Ok(Member::Char(c)),
        }
    }

    /// What follows a backslash. A capital letter is the complement of its small one.
    fn escape(&mut self) -> Translated<Member> {
        let c = self.next("a backslash ends the pattern")?;
        let members = match c {
            'n' => return Ok(Member::Char('\n')),
            'r' => return Ok(Member::Char('\r')),
            't' => return Ok(Member::Char('\t')),
            _ if r"\|.?*+(){}-[]^".contains(c) => return Ok(Member::Char(c)),
            's' | 'S' => r" \t\n\r".to_owned(),
            'i' | 'I' => NAME_START.to_owned(),
            'c' | 'C' => format!("{NAME_START}{NAME_REST}"),
            'd' | 'D' => r"\p{Nd}".to_owned(),
            'w' | 'W' => r"[^\p{P}\p{Z}\p{C}]".to_owned(),
            'p' | 'P' => self.char_prop()?,
            _ => return Err(self.malformed(&format!("`\\{c}` is not an escape"))),
        };
        let negation = if c.is_ascii_uppercase() { "^" } else { "" };
        Ok(Member::Class(format!("[{negation}{members}]")))
    }

    // charProp ::= '{' (category | 'Is' block) '}'
    fn char_prop(&mut self) -> Translated {
        let braced = self
            .rest
            .strip_prefix('{')
            .and_then(|rest| rest.split_once('}'));
        let (name, rest) = braced.ok_or_else(|| self.malformed("a name in braces must follow"))?;
        self.rest = rest;
        match name.strip_prefix("Is") {
            Some(name) => block(name).ok_or_else(|| {
                PatternError::Untranslatable(format!(
                    "no Unicode block of characters is known as `{name}`"
                ))
            }),
            None if CATEGORIES.split(' ').any(|category| category == name) => {
                Ok(format!(r"\p{{gc={name}}}"))
            }
            None => Err(self.malformed(&format!("`{name}` is not a category"))),
        }
    }

    fn nested(&mut self, production: fn(&mut Self) -> Translated) -> Translated {
        if self.depth == MAX_DEPTH {
            return Err(PatternError::Untranslatable(format!(
                "it nests deeper than the limit of {MAX_DEPTH} levels"
            )));
        }
        self.depth += 1;
        let translated = production(self);
        self.depth -= 1;
        translated
    }

    fn next(&mut self, otherwise: &str) -> Translated<char> {
        let c = self
            .rest
            .chars()
            .next()
            .ok_or_else(|| self.malformed(otherwise))?;
        self.rest = &self.rest[c.len_utf8()..];
        Ok(c)
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.rest
            .strip_prefix(mark)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn expect(&mut self, mark: &str, otherwise: &str) -> Translated<()> {
        if self.eat(mark) {
            Ok(())
        } else {
            Err(self.malformed(otherwise))
        }
    }

    fn malformed(&self, why: &str) -> PatternError {
        let position = self.text[..self.text.len() - self.rest.len()]
            .chars()
            .count();
        PatternError::Malformed(format!("{why} (at character {position})"))
    }
}

impl Member {
    fn translate(self) -> String {
        match self {
            Self::Char(c) => literal(c),
            Self::Class(class) => class,
        }
    }
}

fn literal(c: char) -> String {
    format!(r"\x{{{:X}}}", u32::from(c))
}

/// The range of the block whose name, less its spaces, is `name`.
fn block(name: &str) -> Option<String> {
    // XML Schema 1.0 lists three blocks that Unicode has since renamed.
    let name = match name {
        "Greek" => "GreekandCoptic",
        "CombiningMarksforSymbols" => "CombiningDiacriticalMarksforSymbols",
        "PrivateUse" => return Some(r"\p{Co}".to_owned()),
        _ => name,
    };
    // Every block starts at a multiple of 16.
    let mut blocks = ('\0'..=char::MAX)
        .step_by(16)
        .filter_map(unicode_blocks::find_unicode_block);
    let block = blocks.find(|block| block.name().chars().filter(|&c| c != ' ').eq(name.chars()))?;
    Some(format!(
        r"\x{{{:X}}}-\x{{{:X}}}",
        block.start(),
        block.end()
    ))
}

fn too_large() -> PatternError {
    PatternError::Untranslatable(format!(
        "its counted repetitions need more than the limit of {MAX_SIZE} MiB"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_xml_schema_says() {
        for (pattern, matching, other) in [
            ("", "", "a"),
            ("b", "b", "abc"),
            ("a|bc|", "bc", "abc"),
            ("a", "a", "a\n"),
            ("^a$", "^a$", "a"),
            (".", "\u{10400}", "\r"),
            ("(ab){2}c{1,}d{0,1}", "ababcc", "abcc"),
            (r"\s", "\t", "\u{A0}"),
            (r"\w+", "é+", "_"),
            (r"\W", "_", "+"),
            (r"\d", "\u{663}", "²"),
            (r"\i\c*", "_a-1.", "1a"),
            (r"\I\C", "1 ", "a "),
            (r"\p{Lu}\P{Lu}\p{Sc}", "Éa€", "ÉA€"),
            (r"\p{C}", "\u{378}", "a"),
            (
                r"\p{IsGreek}\P{IsBasicLatin}\p{IsLatin-1Supplement}",
                "λλé",
                "λaé",
            ),
            (r"\p{IsGothic}", "\u{10330}", "\u{10350}"),
            ("[a-z-[aeiou]]", "b", "e"),
            ("[^a-z-[0-9]]", "A", "1"),
            ("[a-z-[b-y-[m]]]", "m", "n"),
            ("[-a][a-][a^]", "--^", "b-^"),
            ("[+--[+]]", "-", "+"),
            ("[a&&b~~]", "&", "c"),
            (r"[\d\-\]][^\S]", "] ", "]a"),
            (r"\.\\\n #", ".\\\n #", "a\\\n #"),
        ] {
            let compiled =
                Pattern::new(pattern).unwrap_or_else(|error| panic!("{pattern}: {error:?}"));
            assert!(compiled.matches(matching), "{pattern} on {matching:?}");
            assert!(!compiled.matches(other), "{pattern} on {other:?}");
        }
    }

    #[test]
    fn every_category_translates() {
        for category in CATEGORIES.split(' ') {
            assert!(
                Pattern::new(&format!(r"\p{{{category}}}")).is_ok(),
                "{category}"
            );
        }
    }

    #[test]
    fn other_dialects_and_broken_patterns_are_malformed() {
        let patterns = r"( ) [ [] [^] [a a] a** a+? (?:a) (?i)a a{ a{,2} a{3,2} a{1 } \ \b \1 \$ \x41 \pL \p{Greek} [z-a] [a-\d] [a-c-e] [[:alpha:]] [a-[b]c]";
        for pattern in patterns.split(' ') {
            assert!(
                matches!(Pattern::new(pattern), Err(PatternError::Malformed(_))),
                "{pattern}"
            );
        }
    }

    #[test]
    fn what_cannot_be_run_is_not_called_malformed() {
        let deep = "(".repeat(100_000);
        for pattern in [
            r"\p{IsKlingon}",
            "a{99999999999}",
            "((a{999}){999}){999}",
            &deep,
        ] {
            assert!(matches!(
                Pattern::new(pattern),
                Err(PatternError::Untranslatable(_))
            ));
        }
    }

    #[test]
    fn a_pattern_that_makes_backtracking_explode_ends() {
        assert!(
            !Pattern::new("(a*)*(a|aa)+b")
                .unwrap()
                .matches(&"a".repeat(50_000))
        );
    }
}

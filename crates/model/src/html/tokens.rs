//! From HTML to the tokens that are compared.

use std::collections::BTreeMap;

use base::text::without_bom;
use base::{Diagnostic, ReadError, Reason};
use html5gum::{DefaultEmitter, Error, Tokenizer};
use serde::{Deserialize, Serialize};

/// Its JSON is a line of the canonical form, so the names here must not change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Token {
    Start {
        name: String,
        attributes: BTreeMap<String, String>,
    },
    End(String),
    Text(String),
    /// A comment, a declaration or a processing instruction, as it is written. So is markup that a
    /// tokenizer would drop in whole or in part, since any two such pieces would otherwise be equal.
    Verbatim(String),
}

/// White space next to the tags of these elements is dropped.
const BLOCKS: &str = "article aside blockquote body button canvas caption col colgroup dd div dl dt \
    embed fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr iframe li map \
    object ol output p pre progress script section style table tbody td textarea tfoot th thead tr \
    ul video";

/// The tokens of the document called `name`.
pub(super) fn read(bytes: &[u8], name: &str) -> Result<Vec<Token>, ReadError> {
    let bytes = without_bom(bytes);
    let html = str::from_utf8(bytes).map_err(|error| {
        let diagnostic = Diagnostic::new(name, "the HTML is not UTF-8")
            .at(&String::from_utf8_lossy(bytes), error.valid_up_to());
        ReadError::rejected(Reason::Encoding, diagnostic)
    })?;
    // The tokenizer does this too, but not for what is kept verbatim.
    let html = html.replace("\r\n", "\n").replace('\r', "\n");
    Ok(without_layout(tokenize(&html)))
}

fn tokenize(html: &str) -> Vec<Token> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let verbatim = |start: usize, end: usize| {
        Token::Verbatim(text(html.as_bytes().get(start..end).unwrap_or_default()))
    };
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    // This reads the content of `script`, `style` and the like as text.
    emitter.naively_switch_states(true);

    let mut tokens = Vec::new();
    let mut end_of_markup = 0;
    let (mut tag_loses_attributes, mut ends_in_markup) = (false, false);
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        let (token, span) = match token {
            html5gum::Token::StartTag(tag) => {
                let name = text(&tag.name);
                let mut attributes = BTreeMap::new();
                for (name, value) in &tag.attributes {
                    attributes.insert(text(name), text(value));
                }
                (Some(Token::Start { name, attributes }), tag.span)
            }
            html5gum::Token::EndTag(tag) => (Some(Token::End(text(&tag.name))), tag.span),
            html5gum::Token::Comment(comment) => (None, comment.span),
            html5gum::Token::Doctype(doctype) => (None, doctype.span),
            html5gum::Token::ProcessingInstruction(instruction) => (None, instruction.span),
            html5gum::Token::String(string) => {
                match tokens.last_mut() {
                    Some(Token::Text(before)) => *before += &text(&string),
                    _ => tokens.push(Token::Text(text(&string))),
                }
                continue;
            }
            html5gum::Token::Error(error) => {
                match error.value {
                    Error::DuplicateAttribute | Error::EndTagWithAttributes => {
                        tag_loses_attributes = true;
                    }
                    Error::EofInTag | Error::EofInProcessingInstruction => ends_in_markup = true,
                    Error::MissingEndTagName => tokens.push(Token::Verbatim("</>".to_owned())),
                    _ => {}
                }
                continue;
            }
        };
        if std::mem::take(&mut tag_loses_attributes) || token.is_none() {
            tokens.push(verbatim(span.start, span.end));
        }
        tokens.extend(token);
        end_of_markup = span.end;
    }
    if ends_in_markup {
        let rest = html.get(end_of_markup..).unwrap_or(html);
        let unfinished = rest[rest.find('<').unwrap_or(0)..].trim_ascii_end();
        tokens.push(Token::Verbatim(unfinished.to_owned()));
    }
    tokens
}

/// Drops the white space that only lays the source out, and makes each other run of it one space.
fn without_layout(tokens: Vec<Token>) -> Vec<Token> {
    let mut kept = Vec::<Token>::new();
    let mut open_pres = 0_usize;
    let mut tokens = tokens.into_iter().peekable();
    while let Some(mut token) = tokens.next() {
        match &mut token {
            Token::Start { name, .. } if name == "pre" => open_pres += 1,
            Token::End(name) if name == "pre" => open_pres = open_pres.saturating_sub(1),
            Token::Text(text) if open_pres > 0 => {
                let ends_pre = matches!(tokens.peek(), Some(Token::End(name)) if name == "pre");
                if !ends_pre && tokens.peek().is_some_and(Token::is_block) {
                    text.truncate(text.trim_ascii_end().len());
                }
            }
            Token::Text(text) => {
                let mut rest = text.as_str();
                if kept.last().is_some_and(|it| it.is_block() || it.is_break()) {
                    rest = rest.trim_ascii_start();
                }
                if tokens.peek().is_some_and(Token::is_block) {
                    rest = rest.trim_ascii_end();
                }
                *text = with_single_spaces(rest);
            }
            _ => {}
        }
        if !matches!(&token, Token::Text(text) if text.is_empty()) {
            kept.push(token);
        }
    }
    kept
}

fn with_single_spaces(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for c in text.chars() {
        if !c.is_ascii_whitespace() {
            spaced.push(c);
        } else if !spaced.ends_with(' ') {
            spaced.push(' ');
        }
    }
    spaced
}

impl Token {
    fn is_block(&self) -> bool {
        match self {
            Self::Start { name, .. } | Self::End(name) => BLOCKS.split(' ').any(|it| it == name),
            Self::Text(_) | Self::Verbatim(_) => false,
        }
    }

    fn is_break(&self) -> bool {
        matches!(self, Self::Start { name, .. } if name == "br")
    }
}

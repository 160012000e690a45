//! Topic Maps, which are compared as CXTM, and their validation with TMCL.

#[doc(hidden)]
pub mod explain;
#[doc(hidden)]
pub mod generate;
mod notation;
mod reference;
pub mod syntax;
pub mod tmcl;
mod tmcl_model;

use anyhow::{Result, anyhow, bail};
use canon::Locator;

pub use tmcl_model::Tmcl;
// The examples in the documentation name this crate `cxtm`, as users see it.
#[doc(hidden)]
pub use canon;

use model::{
    CANONICAL, Canonical, Comparison, Explanation, Format, Model, Notation, Output, Profile,
    Question, Response,
};
use syntax::{Parsed, Reader, Syntax, write};

/// The model of suites whose results are topic maps.
pub struct TopicMaps;

const PROFILE: Profile = Profile::new(
    "topic-maps",
    &[
        Format {
            name: "jtm",
            help: "The merged map as JTM, which the kit canonicalizes",
            syntaxes: &["jtm", "jtm11"],
            is_dump: true,
            advice_if_unstable: None,
        },
        Format {
            name: "xtm",
            help: "The merged map as XTM 2, which the kit canonicalizes",
            syntaxes: &["xtm", "xtm2", "xtm21"],
            is_dump: true,
            advice_if_unstable: Some(
                "An `id` made up for a topic is an item identifier. Dump XTM 2.1 or JTM instead.",
            ),
        },
    ],
);

impl Model for TopicMaps {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn canonicalize<'a>(
        &self,
        output: &'a Output,
        _: &Comparison,
        _: Option<&[u8]>,
    ) -> Result<Canonical<'a>> {
        match Syntax::from_id(output.format) {
            Some(syntax) if output.format != CANONICAL => read_dump(output, syntax),
            _ => Ok(Canonical::new(&output.bytes)),
        }
    }

    fn check_canonical(&self, bytes: &[u8], as_baseline: Option<&Comparison>) -> Result<()> {
        if as_baseline.is_some() && !bytes.contains(&b'<') {
            bail!("not CXTM; for baselines of plain text, put `model = \"text\"` in the manifest");
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        syntax::cxtm::parse(&text, "output").map_err(|error| anyhow!("not CXTM: {error}"))?;
        if as_baseline.is_none() {
            return Ok(());
        }
        // The reader lets these pass, since it is there to explain what engines write.
        let lines = || bytes.split(|&byte| byte == b'\n');
        let is_indented = |line: &[u8]| {
            let tag = line.trim_ascii_start();
            tag.len() < line.len() && tag.starts_with(b"<") && !tag.starts_with(b"</")
        };
        let flaw = match bytes {
            _ if !bytes.starts_with(b"<topicMap") => {
                "something stands before <topicMap>, such as a byte order mark"
            }
            _ if memchr::memchr(b'\r', bytes).is_some() => "it holds a carriage return",
            _ if !bytes.ends_with(b"\n</topicMap>\n") => {
                "it does not end in the line </topicMap> and one line feed"
            }
            _ if lines().any(is_indented) => "it is indented",
            _ => return Ok(()),
        };
        bail!("not canonical: {flaw}")
    }

    fn explain(&self, expected: &[u8], found: &[u8], _input: &[u8]) -> Option<Explanation> {
        explain::topic_maps(expected, found)
    }

    fn reader(&self) -> Option<&dyn model::Reader> {
        Some(self)
    }
}

impl model::Reader for TopicMaps {
    fn extension(&self, syntax: &str) -> Option<&'static str> {
        Syntax::from_id(syntax).map(Syntax::extension)
    }

    fn syntaxes(&self) -> Vec<&'static str> {
        Syntax::all().map(Syntax::id).collect()
    }

    fn reads(&self, syntax: &str) -> bool {
        Syntax::from_id(syntax).is_some()
    }

    fn answer(&self, question: &Question<'_>, base: &str, format: &str) -> Response {
        reference::answer(question, base, Syntax::from_id(question.syntax), |parsed| {
            emit(parsed, format)
        })
    }

    fn reaches_outside(&self, question: &Question<'_>) -> Option<String> {
        reference::reaches_outside(question, Syntax::from_id(question.syntax)?)
    }

    fn notation(
        &self,
        syntax: Option<&str>,
        extension: &str,
        text: &[u8],
    ) -> Option<(&'static str, &'static dyn Notation)> {
        let mut chosen = Syntax::from_id(syntax.unwrap_or(extension))?;
        if matches!(syntax, None | Some("xtm")) {
            chosen = notation::with_version(chosen, text);
        }
        Some((chosen.id(), notation::of(chosen)))
    }

    fn wiring_mistake(
        &self,
        output: &Output,
        expected: &str,
    ) -> Option<(&'static str, &'static str)> {
        let text = encoding_rs::UTF_8.decode_with_bom_removal(&output.bytes).0;
        let has = |part: &str| text.contains(part) && !expected.contains(part);
        if text.trim_start().starts_with('{') {
            Some((
                "the output is JSON, not CXTM",
                "For a JTM dump, say --emits jtm or emits = \"jtm\".",
            ))
        } else if has("xmlns=\"http://www.topicmaps.org/xtm/") {
            Some((
                "the output is XTM, not CXTM",
                "For an XTM dump, say --emits xtm or emits = \"xtm\".",
            ))
        } else {
            (has("<locator>file:") && !text.contains(expected)).then_some((
                "locators are not relative to the input",
                "Read the input, and write the output, with the base that comes with the case.",
            ))
        }
    }

    fn depends_on_base(&self, expected: &str) -> bool {
        expected.contains("<locator>#")
    }
}

fn read_dump(output: &Output, syntax: Syntax) -> Result<Canonical<'static>> {
    let base = Locator::for_document(&output.base)
        .map_err(|error| anyhow!("the engine's base is no IRI: {error}"))?;
    let reader = Reader::new().named("the dump");
    let dump = reader.read_dump(output.bytes.clone(), &base, syntax).map_err(|error| {
anyhow!(
"the engine accepted the input, but its {} dump is not a merged, valid map: {error}",
syntax.extension().to_uppercase()
)
})?;
    Ok(Canonical {
        bytes: dump.map.canonicalize(&base).to_bytes().into(),
        duplicates_removed: dump.had_repeats,
    })
}

/// The bytes that an adapter would send: the canonical form, or a dump.
fn emit(parsed: &Parsed, format: &str) -> Response {
    let (syntax, mut bytes) = (Syntax::from_id(format).unwrap_or(Syntax::Cxtm), Vec::new());
    match write::dump(&parsed.map, &parsed.base, syntax, &mut bytes) {
        Ok(losses) if losses.is_empty() => Response::Accepted(Output::canonical(bytes)),
        _ => Response::crashed(format!("gave up: {format} cannot hold this map")),
    }
}

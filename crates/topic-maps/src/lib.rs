//! Topic Maps, which are compared as CXTM, and their validation with TMCL.

mod explain;
mod form;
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
    BaseSigns, CANONICAL, Canonical, Comparison, Content, Explanation, Form, Format, Model,
    Notation, Output, Profile, Question, Response, Source,
};
use syntax::{Parsed, Reader, Syntax, write};

/// The model of suites whose results are topic maps.
pub struct TopicMaps;

const MAP: Content = Content {
    noun: "map",
    openings: &["<topicMap>", "<topicMap reifier="],
};

const JTM: Format = Format {
    name: "jtm",
    help: "The merged map as JTM, which the kit canonicalizes",
    syntaxes: &["jtm", "jtm11"],
    is_dump: true,
    looks_like: Some(r"^\s*\{"),
    advice_if_unstable: None,
};

const XTM: Format = Format {
    name: "xtm",
    help: "The merged map as XTM 2, which the kit canonicalizes",
    syntaxes: &["xtm", "xtm2", "xtm21"],
    is_dump: true,
    looks_like: Some(r#"xmlns="http://www\.topicmaps\.org/xtm/"#),
    advice_if_unstable: Some(
        "An `id` made up for a topic is an item identifier. Print XTM 2.1 or JTM instead.",
    ),
};

const PROFILE: Profile = Profile {
    contents: &[MAP],
    base_signs: Some(BaseSigns {
        relative: "<locator>#",
        absolute: "<locator>file:",
    }),
    ..Profile::new("topic-maps", &[JTM, XTM])
};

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
        let explanation = explain::topic_maps(expected, found);
        Some(explanation.unwrap_or_else(|| Explanation::of_bytes(expected, found)))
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

    fn content(&self, syntax: &str) -> Option<&'static Content> {
        Syntax::from_id(syntax).map(|_| &MAP)
    }

    fn read(&self, source: Source<'_>) -> Result<Form> {
        form::read(source)
    }

    fn compare(&self, forms: [&Form; 2], limit: usize) -> Result<Option<Explanation>> {
        form::compare(forms, limit)
    }
}

fn read_dump(output: &Output, syntax: Syntax) -> Result<Canonical<'static>> {
    let base = Locator::for_document(&output.base)
        .map_err(|error| anyhow!("the engine's base is not an IRI: {error}"))?;
    let reader = Reader::new().named("the output");
    let dump = reader.read_dump(output.bytes.clone(), &base, syntax);
    let dump = dump.map_err(|error| {
        let format = syntax.extension().to_uppercase();
        anyhow!("the engine accepted the input, but its {format} output is not a merged, valid map: {error}")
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

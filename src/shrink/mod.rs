//! Reducing an input on which an engine disagrees with the reference engine.
//!
//! Text is only ever cut, never written anew, so the result keeps the user's spelling, and inputs
//! that the reference rejects shrink like any other. `tokens` and `units` guess where cuts make
//! sense, `reduce` tries them, and `trial` alone decides which hold.

mod included;
mod observed;
mod reduce;
mod tokens;
mod trial;
mod units;

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::engine::{Engine, Task};
use crate::syntax::{Limits, Reader, Syntax};
use tokens::Notation;
use trial::Trial;

/// A document and the way to ask about it.
pub(crate) struct Input {
    /// The file name, without `.gz`.
    name: String,
    syntax: &'static str,
    task: Task,
    notation: Notation,
    pub text: Vec<u8>,
}

/// The smallest input found, and what goes wrong on it.
pub(crate) struct Shrunk {
    pub text: Vec<u8>,
    /// The way it fails, then the details.
    pub failure: String,
    /// The files that it still includes.
    pub included: Vec<String>,
    pub engine_calls: usize,
    /// Why it may not be minimal, or may not fail every time.
    pub doubt: Option<String>,
}

/// Cuts from `input`, which lies in `folder`, for as long as `engine` fails on it in the same way
/// and, if given, with `matching` in the description. `progress` is told the size of each smaller input.
pub(crate) fn shrink(
    input: &Input,
    folder: &Path,
    engine: &dyn Engine,
    matching: Option<&str>,
    progress: &dyn Fn(usize),
) -> Result<Shrunk> {
    let mut trial = Trial::begin(input, folder, engine, matching)?;
    let mut text = input.text.clone();
    let stopped = reduce::reduce(&mut text, input.notation, &mut |candidate| {
        let fails = trial.fails_alike(candidate)?;
        if fails {
            progress(candidate.len());
        }
        Ok(fails)
    });
    let doubt = stopped.and_then(|()| trial.confirm(&text)).err();
    Ok(trial.conclude(text, doubt))
}

impl Input {
    /// Reads the file at `path`. `syntax` is a Topic Maps syntax, `tmcl` or `json`.
    pub(crate) fn read(path: &Path, syntax: Option<&str>) -> Result<Self> {
        let mut text = Reader::new().bytes(path)?;
        let mut name = Path::new(path.file_name().unwrap_or_default());
        if name
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
        {
            name = Path::new(name.file_stem().unwrap_or_default());
            text = unpack(&text).with_context(|| format!("cannot unpack {}", path.display()))?;
        }
        let extension = name.extension().unwrap_or_default().to_string_lossy();
        let id = syntax.unwrap_or(&extension).to_lowercase();
        let known = |id: &str| {
            Syntax::from_id(id).with_context(|| {
                format!(
                    "cannot tell the syntax from `{id}`; --syntax takes {}, tmcl or json",
                    Syntax::all_ids()
                )
            })
        };
        let (syntax, task, notation) = match &*id {
            "json" => ("json", Task::Value, Notation::Json),
            "tmcl" => ("tmcl", Task::Tmcl, Notation::of(known(&extension)?)),
            _ => {
                let mut chosen = known(&id)?;
                if syntax.is_none() || id == "xtm" {
                    chosen = with_version(chosen, &text);
                }
                (chosen.id(), Task::TopicMap, Notation::of(chosen))
            }
        };
        let name = name.to_string_lossy().into_owned();
        Ok(Self {
            name,
            syntax,
            task,
            notation,
            text,
        })
    }
}

fn unpack(packed: &[u8]) -> Result<Vec<u8>> {
    let limit = (packed.len() as u64 * Limits::default().expansion).max(16 << 20);
    let mut text = Vec::new();
    flate2::read::MultiGzDecoder::new(packed)
        .take(limit + 1)
        .read_to_end(&mut text)?;
    ensure!(
        text.len() as u64 <= limit,
        "it grows past the limit of {limit} bytes; unpack it first"
    );
    Ok(text)
}

/// An engine is told the version of XTM or JTM, which the extension does not give.
fn with_version(syntax: Syntax, text: &[u8]) -> Syntax {
    let has = |pattern: &str| {
        let pattern = regex::bytes::Regex::new(pattern).expect("the pattern is valid");
        pattern.is_match(&tokens::Narrow::of(text).bytes)
    };
    match syntax {
        Syntax::Xtm21 if has(r#"(?-u)topicMap\s[^>]*\bversion\s*=\s*["']2\.1"#) => Syntax::Xtm21,
        Syntax::Xtm21 if has(r#"(?-u)topicMap\s[^>]*\bversion\s*=\s*["']2"#) => Syntax::Xtm2,
        Syntax::Xtm21 => Syntax::Xtm1,
        Syntax::Jtm if has(r#""version"\s*:\s*"1\.1""#) => Syntax::Jtm11,
        other => other,
    }
}

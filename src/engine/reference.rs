//! The kit's own readers as an engine, in process and without staging.

use std::borrow::Cow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use canon::Locator;
use regex::bytes::Regex;

use super::staging;
use super::{
    Answer, Config, Description, Emits, Engine, Output, Question, Rejection, Response, Task,
};
use crate::models::value;
use crate::syntax::{Parsed, ReadError, Reader, Syntax, write};
use crate::tmcl::{self, Verdict};

const TMCL: &str = "tmcl";
const JSON: &str = "json";

pub(super) struct Reference(Description);

impl Reference {
    pub(super) fn new() -> Self {
        let syntaxes = Syntax::all()
            .map(Syntax::id)
            .chain([TMCL, JSON])
            .map(str::to_owned);
        Self(Description {
            syntaxes: Some(syntaxes.collect()),
            ..Config::reference().description()
        })
    }
}

impl Engine for Reference {
    fn description(&self) -> &Description {
        &self.0
    }

    fn declines(&self, syntax: &str, task: Task) -> Option<String> {
        (task_of(syntax) != Some(task)).then(|| no_reader(syntax))
    }

    fn ask(&self, question: &Question<'_>) -> Answer {
        let reader = reader_beside(question, || {});
        let base = staging::imaginary_base(question.name);
        answer(reader, question, &base, Emits::Cxtm).into()
    }
}

/// A reader that finds the input's neighbours, and calls `on_outside` when asked for another file.
fn reader_beside(question: &Question<'_>, on_outside: impl Fn() + Send + Sync + 'static) -> Reader {
    let neighbours = Arc::clone(&question.neighbours);
    let folder = staging::imaginary_folder();
    Reader::new().with_files(move |path| {
        let Ok(name) = path.strip_prefix(&folder) else {
            on_outside();
            return Err(staging::outside());
        };
        let name = name
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        Ok(Cow::Owned(neighbours.read(&name)?.into_owned()))
    })
}

/// Where the input includes a file outside its folder, if it does. No engine is handed that file,
/// so neither a failure nor a rejection would say anything about the engine.
pub(crate) fn reaches_outside(question: &Question<'_>) -> Option<String> {
    // Spares most inputs a second reading. UTF-16 and gzip, which hide the words, hold NULs.
    static MAY_INCLUDE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i-u)include|mergemap|\x00").expect("the pattern is valid"));
    let syntax = match question.task {
        Task::TopicMap => Syntax::from_id(question.syntax),
        Task::Tmcl => Syntax::from_path(question.name.as_ref()),
        Task::Value | Task::Request => None,
    };
    let syntax = syntax.filter(|_| MAY_INCLUDE.is_match(question.content))?;
    let base = staging::imaginary_base(question.name);
    let base = Locator::for_document(&base).ok()?;
    let is_outside = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&is_outside);
    let reader = reader_beside(question, move || flag.store(true, Ordering::Relaxed));
    let read = || {
        reader
            .named(question.name)
            .read(question.content, &base, syntax)
    };
    let error = panic::catch_unwind(AssertUnwindSafe(read)).ok()?.err()?;
    let (file, position) = (error.diagnostic().file(), error.diagnostic().position());
    let line = position
        .map(|(line, _)| format!(":{line}"))
        .unwrap_or_default();
    is_outside.load(Ordering::Relaxed).then(|| {
        format!("{file}{line} names a file outside the case's folder; a case can include only files in its own folder or below it")
    })
}

/// What the reference engine does with inputs in this syntax, if it reads it.
pub(super) fn task_of(syntax: &str) -> Option<Task> {
    match syntax {
        TMCL => Some(Task::Tmcl),
        JSON => Some(Task::Value),
        _ => Syntax::from_id(syntax).map(|_| Task::TopicMap),
    }
}

pub(super) fn no_reader(syntax: &str) -> String {
    format!("the reference engine has no reader for {syntax}")
}

/// Reads the input as the document at `base`; `reader` knows where its includes are.
pub(super) fn answer(
    reader: Reader,
    question: &Question<'_>,
    base: &str,
    emits: Emits,
) -> Response {
    let read = |syntax: Option<Syntax>| {
        let unsupported = || Response::Unsupported {
            message: no_reader(question.syntax),
        };
        let syntax = syntax.ok_or_else(unsupported)?;
        let base =
            Locator::for_document(base).map_err(|error| Response::crashed(error.to_string()))?;
        reader
            .named(question.name)
            .read(question.content, &base, syntax)
            .map_err(refuse)
    };
    catch_panic(|| {
        let response = match question.task {
            Task::TopicMap => {
                read(Syntax::from_id(question.syntax)).map(|parsed| emit(&parsed, emits))
            }
            Task::Tmcl => {
                read(Syntax::from_path(question.name.as_ref())).map(|parsed| validate(&parsed))
            }
            Task::Value => read_json(question),
            Task::Request => Ok(Response::Unsupported {
                message: no_reader("requests"),
            }),
        };
        response.unwrap_or_else(|refusal| refusal)
    })
}

/// The bytes that an adapter would send: the canonical form, or a dump.
fn emit(parsed: &Parsed, emits: Emits) -> Response {
    let accept = |bytes| Response::Accepted(Output::Canonical(bytes));
    let syntax = match emits {
        Emits::Jtm => Syntax::Jtm,
        Emits::Xtm => Syntax::Xtm21,
        Emits::Cxtm | Emits::Json => {
            return accept(parsed.map.canonicalize(&parsed.base).to_bytes());
        }
    };
    let mut dump = Vec::new();
    match write::dump(&parsed.map, &parsed.base, syntax, &mut dump) {
        Ok(losses) if losses.is_empty() => accept(dump),
        _ => Response::crashed(format!("gave up: {} cannot hold this map", emits.name())),
    }
}

/// A panic fails one case, not the run.
pub(crate) fn catch_panic(work: impl FnOnce() -> Response) -> Response {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
        Response::crashed(format!("panicked: {}", text.unwrap_or("no message")))
    })
}

/// A document that is unreadable or past a limit has not been found invalid.
fn refuse(error: ReadError) -> Response {
    match error.reason() {
        Some(reason) => reject(reason.as_str(), error.to_string()),
        None => Response::crashed(format!("gave up: {error}")),
    }
}

fn reject(check: &str, message: String) -> Response {
    Response::Rejected(Rejection {
        message,
        check: Some(check.to_owned()),
        http_status: None,
    })
}

fn validate(parsed: &Parsed) -> Response {
    let validation = match tmcl::validate(&parsed.map, &parsed.base) {
        Ok(validation) => validation,
        Err(error) => return Response::crashed(format!("gave up: {error}")),
    };
    let first = validation.findings().first();
    let message = first.map(ToString::to_string).unwrap_or_default();
    match validation.verdict() {
        Verdict::Valid => Response::Accepted(Output::Canonical(Vec::new())),
        Verdict::Invalid => reject("violation", message),
        Verdict::BadSchema => reject("schema", message),
    }
}

fn read_json(question: &Question<'_>) -> Result<Response, Response> {
    let value = value::read_json(question.content, question.name).map_err(refuse)?;
    let canonical = value
        .to_xml()
        .map_err(|error| Response::crashed(format!("gave up: {error}")))?;
    Ok(Response::Accepted(Output::Canonical(
        canonical.into_bytes(),
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_crash_with_its_message() {
        let response = catch_panic(|| panic!("index {} is out of range", 7));
        assert_eq!(
            response,
            Response::crashed("panicked: index 7 is out of range")
        );
    }
}

//! Reading the map in a question, with the files that it includes taken from its neighbours.

use std::borrow::Cow;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use canon::Locator;
use regex::bytes::Regex;

use super::syntax::{Parsed, ReadError, Reader, Syntax, file_path};
use model::{Question, Response};

/// What `respond` makes of the map, or the response to an input that gives none.
pub(super) fn answer(
    question: &Question<'_>,
    base: &str,
    syntax: Option<Syntax>,
    respond: impl FnOnce(&Parsed) -> Response,
) -> Response {
    match (syntax, Locator::for_document(base)) {
        (None, _) => Response::no_reader(question.syntax),
        (_, Err(error)) => Response::crashed(error.to_string()),
        (Some(syntax), Ok(base)) => read(question, &base, syntax, Arc::default())
            .map_or_else(Response::from, |parsed| respond(&parsed)),
    }
}

pub(super) fn reaches_outside(question: &Question<'_>, syntax: Syntax) -> Option<String> {
    // This saves most inputs a second reading. UTF-16 and gzip, which hide the words, hold NULs.
    static MAY_INCLUDE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i-u)include|mergemap|\x00").expect("the pattern is valid"));
    let base = MAY_INCLUDE
        .is_match(question.content)
        .then(|| question.base_in_memory())?;
    let base = Locator::for_document(&base).ok()?;
    let went_outside = Arc::new(AtomicBool::new(false));
    let read = || read(question, &base, syntax, Arc::clone(&went_outside));
    let error = panic::catch_unwind(AssertUnwindSafe(read)).ok()?.err()?;
    let (file, position) = (error.diagnostic().file(), error.diagnostic().position());
    let line = position
        .map(|(line, _)| format!(":{line}"))
        .unwrap_or_default();
    went_outside.load(Ordering::Relaxed).then(|| {
        format!("{file}{line} names a file outside the case's folder; a case can include only files in its own folder or below it")
    })
}

/// Sets `went_outside` if the input names a file that is not below its own folder.
fn read(
    question: &Question<'_>,
    base: &Locator<'_>,
    syntax: Syntax,
    went_outside: Arc<AtomicBool>,
) -> Result<Parsed, ReadError> {
    let (neighbours, own_path) = (Arc::clone(&question.neighbours), file_path(base));
    let reader = Reader::new().with_files(move |path| {
        let folder = own_path.as_deref().and_then(Path::parent);
        let Some(name) = folder.and_then(|folder| path.strip_prefix(folder).ok()) else {
            went_outside.store(true, Ordering::Relaxed);
            return Err(io::Error::other("it is outside the case's folder"));
        };
        let name = name.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        Ok(Cow::Owned(neighbours.read(&name)?.into_owned()))
    });
    reader
        .named(question.name)
        .read(question.content, base, syntax)
}

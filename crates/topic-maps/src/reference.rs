//! Reading the map in a question, with the files that it includes taken from its neighbours.

use std::borrow::Cow;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use canon::Locator;
use regex::{Regex, bytes};

use super::syntax::{Parsed, ReadError, Reader, Syntax, file_path};
use model::outside::{self, Link, regex};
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

/// Why the question must not be asked, if its input names a file outside its folder.
pub(super) fn reaches_outside(question: &Question<'_>, syntax: Syntax) -> Option<String> {
    // This saves most inputs a second reading. An encoding or gzip may hide the words.
    static MAY_INCLUDE: LazyLock<bytes::Regex> = LazyLock::new(|| {
        let pattern = r"(?i-u)include|mergemap|<!ENTITY|%encoding|\A\W*@|[\x00\x1B]";
        bytes::Regex::new(pattern).expect("the pattern is valid")
    });
    if !MAY_INCLUDE.is_match(question.content) {
        return (syntax == Syntax::Xtm1).then(|| outside::search(question, &links_we_ignore))?;
    }
    let base = question.base_in_memory();
    let base = Locator::for_document(&base).ok()?;
    let went_outside = Arc::new(AtomicBool::new(false));
    let read = || read(question, &base, syntax, Arc::clone(&went_outside));
    match panic::catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(_)) => outside::search(question, &links_we_ignore),
        Ok(Err(error)) if went_outside.load(Ordering::Relaxed) => {
            let diagnostic = error.diagnostic();
            let place = match diagnostic.position() {
                Some((line, _)) => format!("{}:{line}", diagnostic.file()),
                None => diagnostic.file().to_owned(),
            };
            Some(format!(
                "{place} names a file outside the case's folder; a case can include only files in its own folder or below it"
            ))
        }
        // Another reader may go on where ours has stopped.
        _ => outside::search(question, &all_links),
    }
}

/// The links of all the syntaxes, since a map in one may merge in a map in another.
fn all_links(text: &str) -> Vec<Link> {
    let mut links = links_we_ignore(text);
    links.extend(includes(text).into_iter().map(Link::Document));
    links
}

/// What another reader may follow, although ours reads the document without doing so.
fn links_we_ignore(text: &str) -> Vec<Link> {
    static LTM_BASE: LazyLock<Regex> = LazyLock::new(|| regex(r#"(?i)#BASEURI[^"]*"([^"]*)"#));
    let mut targets = Vec::new();
    // XTM 1.0 merges in the document that a reference to a topic points to.
    if text.contains("/xlink") || text.contains("xlink:") {
        targets = outside::attributes_of("topicRef", text);
        targets.retain(|target| !target.starts_with('#'));
    }
    let mut links = outside::xml_links(text);
    if !targets.is_empty() || !includes(text).is_empty() {
        targets.extend(outside::xml_bases(text));
        targets.extend(LTM_BASE.captures_iter(text).map(|it| it[1].to_owned()));
        links.push(Link::Inside);
    }
    targets.retain(|target| outside::is_local_path(target));
    links.extend(targets.into_iter().map(Link::Document));
    links
}

/// What the directives of CTM and LTM and the `mergeMap` of XTM name, even in a comment.
fn includes(text: &str) -> Vec<String> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)[%#](?:include|mergemap)\s*"));
    static TARGET: LazyLock<Regex> = LazyLock::new(|| regex(r#"<([^<>]*)>|"([^"]*)"|([^\s<"]+)"#));
    static PREFIX: LazyLock<Regex> = LazyLock::new(|| regex(r"%prefix\s+(\S+)\s+<?([^\s>]*)"));
    let mut targets = outside::attributes_of("mergeMap", text);
    for directive in DIRECTIVE.find_iter(text) {
        let rest = &text[directive.end()..];
        // Readers differ on where a comment ends, so after one any word may be the target.
        let has_comment = rest.starts_with('#') || rest.starts_with("/*");
        let count = if has_comment { usize::MAX } else { 1 };
        for word in TARGET.captures_iter(rest).take(count) {
            let (written, [target]) = word.extract();
            // LTM quotes its targets, and a `#` also starts a comment of CTM.
            let may_be_prose = directive.as_str().starts_with('#') && written == target;
            if !may_be_prose || outside::is_local_path(target) {
                targets.push(target.to_owned());
            }
        }
        if has_comment {
            break;
        }
    }
    targets.retain(|target| !["/*", "*/"].iter().any(|mark| target.starts_with(mark)));
    let prefixes = Vec::from_iter(PREFIX.captures_iter(text).map(|it| it.extract::<2>().1));
    let mut expanded = Vec::new();
    for target in targets {
        let count = expanded.len();
        if let Some((used, local)) = target.split_once(':') {
            let declared = prefixes.iter().filter(|[name, _]| *name == used);
            expanded.extend(declared.map(|[_, iri]| format!("{iri}{local}")));
        }
        if expanded.len() == count || outside::is_local_path(&target) {
            expanded.push(target);
        }
    }
    expanded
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

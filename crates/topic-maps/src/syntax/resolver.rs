//! The one way in which readers get other documents. It never uses the network.

use std::borrow::Cow;
use std::fmt;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use canon::Locator;
use foldhash::HashMap;

use base::files::file_iri;

/// Where TMCL schemas expect the standard template library to be.
pub(super) const TMCL_TEMPLATES: &str = "http://www.isotopicmaps.org/tmcl/templates.ctm";
/// Where some expect it all the same.
pub(super) const OTHER_TMCL_TEMPLATES: [&str; 3] = [
    "http://www.topicmaps.org/tmcl/templates.ctm",
    "https://www.topicmaps.org/tmcl/templates.ctm",
    "https://www.isotopicmaps.org/tmcl/templates.ctm",
];

/// Files that are not on disk, by their absolute paths.
pub(super) type Files = dyn Fn(&Path) -> io::Result<Cow<'static, [u8]>> + Send + Sync;

/// Which documents an include or a merge may name.
#[derive(Clone, Default)]
pub(super) enum Resolver {
    #[default]
    AnyFile,
    Within(PathBuf),
    Memory(Arc<Files>),
    /// The keys are locators without fragments.
    Documents(Arc<HashMap<String, Vec<u8>>>),
}

pub(super) enum Found {
    /// A regular file, by its path with every link followed.
    File(PathBuf),
    Bytes(Cow<'static, [u8]>),
}

pub(super) enum Unresolved {
    /// There is no such document, which is the fault of the one that names it.
    Missing,
    /// There may be such a document, but we cannot or will not read it.
    Refused(String),
}

impl Resolver {
    pub(super) fn find(&self, locator: &Locator<'_>) -> Result<Found, Unresolved> {
        if locator.as_str() == TMCL_TEMPLATES {
            return Ok(Found::Bytes(Cow::Borrowed(include_bytes!(
                "../tmcl/templates.ctm"
            ))));
        }
        let refuse = |why: &str| Unresolved::Refused(why.to_owned());
        let path = || {
            file_path(locator)
                .ok_or_else(|| refuse("only local files are read, and the network is never used"))
        };
        let real = match self {
            Self::Documents(documents) => {
                let bytes = documents.get(locator.as_str()).ok_or(Unresolved::Missing)?;
                return Ok(Found::Bytes(bytes.clone().into()));
            }
            Self::Memory(files) => return Ok(Found::Bytes(files(&path()?)?)),
            Self::AnyFile => fs::canonicalize(path()?)?,
            Self::Within(root) => {
                // The path is judged by its nearest folder that exists, so that the answer does not
                // tell which files there are outside.
                let (path, root) = (path()?, fs::canonicalize(root)?);
                let nearest = path
                    .ancestors()
                    .find_map(|path| fs::canonicalize(path).ok());
                if !nearest.is_some_and(|real| real.starts_with(&root)) {
                    return Err(refuse("it is outside the suite's folder"));
                }
                fs::canonicalize(&path)?
            }
        };
        // This is checked before opening, since opening a pipe waits for a writer.
        if !fs::metadata(&real)?.is_file() {
            return Err(refuse("it is not a regular file"));
        }
        Ok(Found::File(real))
    }
}

impl From<io::Error> for Unresolved {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Refused(error.to_string()),
        }
    }
}

impl fmt::Debug for Resolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AnyFile => f.write_str("AnyFile"),
            Self::Within(root) => f.debug_tuple("Within").field(root).finish(),
            Self::Memory(_) => f.write_str("Memory"),
            Self::Documents(_) => f.write_str("Documents"),
        }
    }
}

/// The locator of the document at `path`.
pub(crate) fn file_locator(path: &Path) -> io::Result<Locator<'static>> {
    Locator::for_document(&file_iri(path)?)
        .map(Locator::into_owned)
        .map_err(io::Error::other)
}

/// The inverse of [`file_locator`].
pub(crate) fn file_path(locator: &Locator<'_>) -> Option<PathBuf> {
    let (scheme, rest) = locator.as_str().split_once(':')?;
    let path = match rest.strip_prefix("//") {
        Some(rest) => rest.strip_prefix("localhost").unwrap_or(rest),
        None => rest,
    };
    if !scheme.eq_ignore_ascii_case("file") || !path.starts_with('/') {
        return None;
    }
    let path = path
        .replace("%23", "#")
        .replace("%3F", "?")
        .replace("%3f", "?");
    let path = path
        .replace("%2523", "%23")
        .replace("%253F", "%3F")
        .replace("%253f", "%3f")
        .replace("%2525", "%25");
    Some(PathBuf::from(if cfg!(windows) {
        &path[1..]
    } else {
        &path
    }))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_path_survives_the_trip_through_its_locator() {
        for path in [
            "/a b/é/m.ctm",
            "/100%/%20/m",
            "/c#/why?/m",
            "/%23/%3F/%25/%2525/%2523/m",
        ] {
            let locator = file_locator(Path::new(path)).unwrap();
            assert_eq!(file_path(&locator).unwrap(), Path::new(path));
        }
    }
}

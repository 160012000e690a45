//! From the IRIs in a manifest to the files under the root, and to the addresses that they are published at.

use anyhow::{Context, Result};
use base::text::NOT_IN_IRI;
use percent_encoding::{AsciiSet, percent_decode_str, utf8_percent_encode};

/// A manifest is read as if the root had this address, so that its own IRIs can be told from all others.
const LOCAL: &str = "cxtm:/the-root/";
/// Stands in for the root's public address in bases. No host ever has such a name.
const UNPUBLISHED: &str = "https://unpublished.invalid/";

const NOT_IN_PATH: &AsciiSet = &NOT_IN_IRI.add(b'#').add(b'%').add(b'?').add(b'[').add(b']');

/// Pairs of a local folder's IRI and its public address, the one that takes precedence first.
pub(super) struct Addresses(Vec<(String, String)>);

/// The IRI that the file at `path` is read under.
pub(super) fn local_iri(path: &str) -> String {
    format!("{LOCAL}{}", utf8_percent_encode(path, NOT_IN_PATH))
}

impl Addresses {
    /// For the manifest at `path`. `assumed` is its `mf:assumedTestBase`.
    pub(super) fn new(path: &str, assumed: Option<&str>, published_at: Option<&str>) -> Self {
        let folder = |iri: &str| iri[..iri.rfind('/').map_or(iri.len(), |at| at + 1)].to_owned();
        let assumed = assumed.filter(|iri| !iri.starts_with(LOCAL));
        let assumed = assumed.map(|iri| (folder(&local_iri(path)), folder(iri)));
        let root = published_at.map(|iri| (LOCAL.to_owned(), iri.to_owned()));
        Self(assumed.into_iter().chain(root).collect())
    }

    /// The name of a test. It is relative to the root if the root's address is not known.
    pub(super) fn criterion(&self, iri: &str) -> String {
        let public = self
            .0
            .iter()
            .find_map(|(local, public)| Some([public, iri.strip_prefix(local)?].concat()));
        public.unwrap_or_else(|| iri.strip_prefix(LOCAL).unwrap_or(iri).to_owned())
    }

    /// The base of a file, which is also the name of the graph in it.
    pub(super) fn base(&self, iri: &str) -> String {
        match self.0.iter().any(|(local, _)| iri.starts_with(local)) {
            true => self.criterion(iri),
            false => iri.replacen(LOCAL, UNPUBLISHED, 1),
        }
    }

    /// The path of a file from the root, by its local or public IRI.
    pub(super) fn path(&self, iri: &str) -> Result<String> {
        let folders = self
            .0
            .iter()
            .map(|(local, public)| (local.as_str(), public.as_str()));
        let mut folders = folders.chain([(LOCAL, LOCAL), (LOCAL, UNPUBLISHED)]);
        let local = folders.find_map(|(local, public)| {
            Some([&local[LOCAL.len()..], iri.strip_prefix(public)?].concat())
        });
        let path =
            local.and_then(|it| Some(percent_decode_str(&it).decode_utf8().ok()?.into_owned()));
        let is_plain = |path: &String| path.split('/').all(|part| !matches!(part, "" | "." | ".."));
        path.filter(is_plain)
            .with_context(|| match iri.strip_prefix("cxtm:/") {
                Some(path) if !iri.starts_with(LOCAL) => {
                    format!("../{path} lies outside the root; give a --root that holds it")
                }
                _ => format!(
                    "<{}> is no file under the root, and no IRI is ever fetched",
                    self.criterion(iri)
                ),
            })
    }
}

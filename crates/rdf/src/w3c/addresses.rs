//! From the IRIs in a manifest to the files under the root, and to the addresses that they are published at.

use anyhow::{Result, bail};
use base::text::{NOT_IN_IRI, counted};
use oxiri::Iri;
use percent_encoding::{AsciiSet, percent_decode_str, utf8_percent_encode};

use super::Reading;

/// A manifest is read under a scheme of our own, so that its own IRIs can be told from all others.
const SCHEME: &str = "cxtm:";
/// The root lies deep under it, so that an IRI still shows how far it has climbed out.
const ROOT: &str = "cxtm:/~/~/~/~/~/~/~/~/~/~/~/~/the-root/";
const EARLIER_ROOT: &str = "cxtm:/the-root/";
/// Stands in for the root's public address in bases. No host ever has such a name.
pub(super) const UNPUBLISHED: &str = "https://unpublished.invalid/";

const NOT_IN_PATH: &AsciiSet = &NOT_IN_IRI.add(b'#').add(b'%').add(b'?').add(b'[').add(b']');

pub(super) struct Addresses {
    pub reading: Reading,
    /// Pairs of a folder's path from the root and its public address, the one that takes precedence first.
    folders: Vec<(String, String)>,
}

/// The IRI that the file at `path` is read under.
pub(super) fn local_iri(path: &str, reading: Reading) -> String {
    format!(
        "{}{}",
        root(reading),
        utf8_percent_encode(path, NOT_IN_PATH)
    )
}

fn root(reading: Reading) -> &'static str {
    match reading {
        Reading::Current => ROOT,
        Reading::Earlier => EARLIER_ROOT,
    }
}

impl Addresses {
    /// For the manifest at `path`. `assumed` is its `mf:assumedTestBase`.
    pub(super) fn new(
        path: &str,
        assumed: Option<&str>,
        published_at: Option<&str>,
        reading: Reading,
    ) -> Self {
        let folder = |iri: &str| iri[..iri.rfind('/').map_or(0, |at| at + 1)].to_owned();
        let own = folder(&utf8_percent_encode(path, NOT_IN_PATH).to_string());
        let mut folders = Vec::new();
        if let Some(iri) = assumed.filter(|iri| !iri.starts_with(SCHEME)) {
            let has_path = iri.contains('/');
            folders.push((own, if has_path { folder(iri) } else { iri.into() }));
        }
        folders.extend(published_at.map(|iri| (String::new(), iri.to_owned())));
        Self { reading, folders }
    }

    /// The name of a test. It is relative to the root if the root's address is not known.
    pub(super) fn criterion(&self, iri: &str) -> String {
        match self.relative(iri) {
            Some(relative) => self.public(&relative).unwrap_or(relative),
            None => iri.to_owned(),
        }
    }

    /// The base of a file, which is also the name of the graph in it.
    pub(super) fn base(&self, iri: &str) -> String {
        match self.relative(iri) {
            Some(relative) => self
                .public(&relative)
                .unwrap_or_else(|| resolve(UNPUBLISHED, &relative)),
            None => iri.to_owned(),
        }
    }

    /// The path of a file from the root, by its local or public IRI.
    pub(super) fn path(&self, iri: &str) -> Result<String> {
        let by_address = || {
            let mut folders = self.folders.iter();
            folders.find_map(|(path, public)| Some([path, iri.strip_prefix(public)?].concat()))
        };
        let relative = self.relative(iri).or_else(by_address);
        let relative = relative.or_else(|| Some(iri.strip_prefix(UNPUBLISHED)?.to_owned()));
        let Some(relative) = relative else {
            bail!(
                "<{iri}> is not a file under the root, and no IRI is ever fetched; \
                 if the root is a copy of a folder at that site, give the folder's address with --published-at"
            );
        };
        let climbs = relative.split('/').take_while(|it| *it == "..").count();
        if climbs > 0 {
            bail!(
                "{relative} is outside the root; give a --root {} further up, and name the manifest with --manifest",
                counted(climbs, "folder")
            );
        }
        let is_plain = |path: &str| path.split('/').all(|part| !matches!(part, "" | "." | ".."));
        match percent_decode_str(&relative).decode_utf8() {
            Ok(path) if is_plain(&path) => Ok(path.into_owned()),
            _ => bail!("<{relative}> is not a file under the root"),
        }
    }

    /// One of the manifest's own IRIs, relative to the root.
    fn relative(&self, iri: &str) -> Option<String> {
        if let Some(path) = iri.strip_prefix(root(self.reading)) {
            return Some(path.to_owned());
        }
        if self.reading == Reading::Earlier {
            return None;
        }
        let absolute = iri.strip_prefix(SCHEME)?;
        let mut rest = absolute.strip_prefix('/').unwrap_or(absolute);
        let mut climbs = ROOT.matches('/').count() - 1;
        if !rest.starts_with("~/") {
            return Some(absolute.to_owned());
        }
        while let Some(below) = rest.strip_prefix("~/").filter(|_| climbs > 1) {
            (rest, climbs) = (below, climbs - 1);
        }
        Some("../".repeat(climbs) + rest)
    }

    fn public(&self, relative: &str) -> Option<String> {
        let mut folders = self.folders.iter();
        folders.find_map(|(path, public)| Some(resolve(public, relative.strip_prefix(path)?)))
    }
}

fn resolve(folder: &str, relative: &str) -> String {
    let is_outside = relative.starts_with("../") || relative.starts_with('/');
    match Iri::parse(folder).and_then(|it| it.resolve(relative)) {
        Ok(iri) if is_outside => iri.into_inner(),
        _ => [folder, relative].concat(),
    }
}

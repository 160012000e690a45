//! What the fuzz targets check of the readers that have no public interface.

use crate::catalog::CATALOG;
use crate::location::USUAL_MANIFEST;
use model::value::Values;
use model::{CANONICAL, Comparison, JSON, Model, Output, Root, request_file};
use rdf::w3c;
use rdf::{Document, Rdf, Syntax};
use suite::{self, Kit, Layout, Preset};

/// A request names no host, and depends on neither line ends nor a byte order mark.
pub fn request_file(file: &[u8]) {
    let read = |file: &[u8]| {
        let requests = request_file::parse(file, &Root::new("/a \"b\"&c")).ok()?;
        assert!(requests.iter().all(|it| it.uri().authority().is_none()));
        let parts = requests.into_iter().map(|request| {
            let (head, body) = request.into_parts();
            (head.method, head.uri, head.headers, body)
        });
        Some(Vec::from_iter(parts))
    };
    let requests = read(file);
    let mark = "\u{feff}".as_bytes();
    if !file.contains(&b'\r') && !file.starts_with(mark) {
        let lines = Vec::from_iter(file.split(|&byte| byte == b'\n'));
        assert_eq!(requests, read(&[mark, &lines.join(&b"\r\n"[..])].concat()));
    }
}

/// The canonical form of a JSON value is its own canonical form.
pub fn json(text: &[u8]) {
    value(text, JSON);
}

/// The same holds for whatever reads as the value form.
pub fn value_form(text: &[u8]) {
    value(text, CANONICAL);
}

fn value(text: &[u8], format: &'static str) {
    let canonicalize = |bytes: &[u8], format| {
        let output = Output::new(bytes.to_vec(), format);
        Values
            .canonicalize(&output, &Comparison::default(), None)
            .map(|canonical| canonical.bytes.into_owned())
    };
    if let Ok(canonical) = canonicalize(text, format) {
        Values.explain(&canonical, text, &[]);
        assert_eq!(canonicalize(&canonical, CANONICAL).ok(), Some(canonical));
    }
}

/// Whatever reads as a preset finds its cases in the built-in tree, or gives an error.
pub fn preset(text: &[u8]) {
    let preset = Preset::of_text("fuzz", text.to_vec());
    has_cases(|root| preset.layout(root));
}

/// Whatever reads as RDF or as its canonical form has a form that reads back as itself.
pub fn rdf(text: &[u8]) {
    let documents = Syntax::ALL.map(|it| Document::new("fuzz", text, it, Some("urn:base")));
    let forms = documents.map(|it| Some(it.canonicalize(&Default::default()).ok()?.to_bytes()));
    for form in forms.into_iter().flatten() {
        assert!(
            Rdf.check_canonical(&form, Some(&Comparison::default()))
                .is_ok()
        );
        Rdf.explain(&form, text, text);
    }
    let _ = Rdf.check_canonical(text, Some(&Comparison::default()));
    Rdf.explain(text, b"<dataset version=\"1\">\n</dataset>\n", text);
}

/// The short cut for plain lines gives the form or the error that oxttl alone gives.
pub fn lines(text: &[u8]) {
    for syntax in [Syntax::NTriples, Syntax::NQuads] {
        let (document, options) = (
            || Document::new("fuzz", text, syntax, None),
            Default::default(),
        );
        let by_oxttl = match document().read() {
            Ok(data) => data.canonicalize(&options),
            Err(error) => Err(error.into()),
        };
        let [by_oxttl, by_short_cut] = [by_oxttl, document().canonicalize(&options)]
            .map(|result| result.map(|it| it.to_bytes()).map_err(|it| it.to_string()));
        assert_eq!(by_short_cut, by_oxttl);
    }
}

/// Whatever reads as a W3C manifest has cases, or gives an error.
pub fn manifest(text: &[u8]) {
    has_cases(|root| w3c::layout_of(root, USUAL_MANIFEST, text, &Default::default()));
}

fn has_cases(layout: impl FnOnce(&suite::Root) -> anyhow::Result<Box<dyn Layout>>) {
    if let Ok(kit) = Kit::built_in(CATALOG.latest_edition(), &CATALOG, layout) {
        let suites = kit.suites(&[]);
        assert!(suites.is_ok_and(|suites| suites.iter().all(|it| !it.cases.is_empty())));
    }
}

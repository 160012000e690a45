//! One file of a manifest: its entries, and the files that it includes.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail, ensure};
use oxrdf::Term;
use oxrdf::vocab::rdfs;

use super::addresses::{Addresses, local_iri};
use super::{Reading, mf};
use crate::prefixes::Prefixes;
use crate::{Data, Document, Graph, Syntax};

pub(super) struct ManifestFile {
    /// From the root.
    pub path: String,
    /// What the manifest calls itself.
    pub label: Option<String>,
    pub graph: Graph,
    pub prefixes: Prefixes,
    pub addresses: Addresses,
    pub entries: Vec<Term>,
    /// The paths of the manifests that it includes.
    pub includes: Vec<String>,
    /// What an engine gets in place of the file, which many entries may have as an input.
    pub as_input: OnceLock<Arc<[u8]>>,
}

/// The label or name of whatever has entries or includes.
fn label(graph: &Graph) -> Option<String> {
    let has = |node: &Term, name| !graph.objects(node, &mf(name)).is_empty();
    let manifests = graph
        .subjects()
        .filter(|node| has(node, "entries") || has(node, "include"));
    let mut labels = Vec::new();
    for manifest in manifests {
        for property in [rdfs::LABEL.as_str(), &mf("name")] {
            for label in graph.objects(manifest, property) {
                if let Term::Literal(text) = label {
                    labels.push(text.value());
                }
            }
        }
    }
    // The choice must not depend on the order in which the graph lists them.
    labels.into_iter().min().map(str::to_owned)
}

/// The statements of the file at `path`, with relative IRIs resolved under our own scheme.
pub(super) fn read_graph(path: &str, bytes: &[u8], reading: Reading) -> Result<Graph> {
    let syntax = Syntax::from_name(path).filter(|it| it.holds_graphs());
    let syntax = syntax.with_context(|| {
        format!("{path} is no manifest: give one in Turtle, with the extension .ttl")
    })?;
    // A parser's error is not passed on as such, since that would say that an input was rejected.
    let base = local_iri(path, reading);
    let quads = match Document::new(path, bytes, syntax, Some(&base)).read() {
        Ok(Data::Dataset(quads)) => quads,
        Ok(_) => Vec::new(),
        Err(error) => bail!("{error}"),
    };
    Ok(Graph::of(&quads))
}

impl ManifestFile {
    pub(super) fn read(
        path: &str,
        bytes: &[u8],
        published_at: Option<&str>,
        reading: Reading,
    ) -> Result<Self> {
        let graph = read_graph(path, bytes, reading)?;
        let prefixes = Prefixes::declared_in(&[bytes]);
        Self::of(path, graph, prefixes, published_at, reading).with_context(|| path.to_owned())
    }

    /// A manifest is whatever has entries or includes, since it need have neither a name nor a type.
    fn of(
        path: &str,
        graph: Graph,
        prefixes: Prefixes,
        published_at: Option<&str>,
        reading: Reading,
    ) -> Result<Self> {
        let values = |name| {
            let property = mf(name);
            Vec::from_iter(graph.subjects().flat_map(|it| graph.objects(it, &property)))
        };
        let items = |name| {
            let lists = values(name).into_iter().map(|list| graph.items(list));
            anyhow::Ok(
                lists
                    .collect::<Result<Vec<_>>>()
                    .with_context(|| format!("mf:{name}"))?
                    .concat(),
            )
        };
        ensure!(
            values("entries").len() + values("include").len() > 0,
            "it has neither mf:entries nor mf:include, where mf: is <{}>",
            mf("")
        );
        let assumed = match values("assumedTestBase")[..] {
            [] => None,
            [Term::NamedNode(base), ref others @ ..]
                if others.iter().all(|it| **it == base.clone().into()) =>
            {
                Some(base.as_str())
            }
            _ => bail!("mf:assumedTestBase must be one IRI"),
        };
        let addresses = Addresses::new(path, assumed, published_at, reading);
        let includes = items("include")?.into_iter().map(|item| match item {
            Term::NamedNode(iri) => addresses.path(iri.as_str()),
            _ => bail!("it lists something that is not an IRI"),
        });
        Ok(Self {
            path: path.to_owned(),
            label: label(&graph),
            entries: items("entries")?.into_iter().cloned().collect(),
            includes: includes.collect::<Result<_>>().context("mf:include")?,
            as_input: OnceLock::new(),
            addresses,
            graph,
            prefixes,
        })
    }
}

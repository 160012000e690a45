//! Finding the inputs and the expected result that an entry names.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use model::store::REMOTE;
use oxrdf::Term;
use suite::{Case, CaseInput, CaseKind, Content, Expected, Manifest, Results, Source};

use super::entry::{Entry, extension, text_of};
use super::table::{PropertyPath, Syntax};
use super::{inline, mf};
use crate::result_formats::{CSV, FORMAT_INPUT};
use crate::sparql::may_be_remote;
use crate::{Options, Query, RDF};

/// A file that an entry names, or a text that it gives in place of one.
struct Found {
    source: Source,
    base: Option<String>,
    /// False if the entry gives the file's graph a name of its own.
    base_is_address: bool,
    extension: String,
}

impl<'a> Entry<'a> {
    pub(super) fn add_files(
        &self,
        case: &mut Case,
        syntax: &Syntax,
        suite: &Manifest,
    ) -> Result<()> {
        let mut inputs = Vec::new();
        for place in &syntax.inputs {
            let mut found = self.find(place)?;
            if expects_report(suite) {
                for file in &mut found {
                    self.hide_tests_in(file, syntax)?;
                }
            }
            if let (true, Some(text)) = (found.is_empty(), &place.default) {
                found.push(self.literal(text, place));
            }
            ensure!(
                !inputs.is_empty() || found.len() == 1,
                "the entry must have one {}",
                self.shown(place)
            );
            inputs.extend(found.into_iter().map(|it| (place.name.as_str(), it)));
        }
        // A suite's own extension for a file might tell whether it is valid.
        let first = &mut inputs[0].1;
        first.extension = suite.extensions.first().unwrap_or(&first.extension).clone();
        case.inputs[0] = CaseInput {
            base: first.base.clone(),
            ..CaseInput::unnamed(first.source.clone())
        };
        if suite.syntax.starts_with("sparql")
            && let Ok(text) = case.input().load()
            && may_be_remote(&text, case.base().unwrap_or_default())
        {
            Arc::make_mut(&mut case.notes).tags.push(REMOTE.to_owned());
        }
        if let Some(name) = &syntax.from {
            for graph in self.read_query(case)? {
                let is_given = inputs
                    .iter()
                    .any(|(it, found)| it == name && found.base.as_ref() == Some(&graph));
                // A query may well name a graph that does not exist.
                if let Ok(found) = self.named(&graph)
                    && found.source.exists()
                    && !is_given
                {
                    inputs.push((name, found));
                }
            }
        }
        if let Some(format) = case.expect.format {
            let name = self.literal(format.name, &PropertyPath::default());
            inputs.push((FORMAT_INPUT, name));
        }
        case.inputs.clear();
        let mut counts = BTreeMap::<_, usize>::new();
        for (name, found) in inputs {
            let count = counts.entry(name).or_default();
            *count += 1;
            let number = if *count > 1 {
                format!(".{count}")
            } else {
                String::new()
            };
            let file_name = format!("{name}{number}.{}", found.extension);
            case.inputs
                .push(found.into_input(name.to_owned(), file_name));
        }
        if case.kind() == CaseKind::Valid {
            case.expect.results = Results::only(self.expected(syntax, suite)?);
        }
        Ok(())
    }

    /// Keeps the expected report from the engine, if the input describes tests too.
    fn hide_tests_in(&self, input: &mut Found, syntax: &Syntax) -> Result<()> {
        if input.source.part.is_some() {
            return Ok(());
        }
        let path = input.source.path();
        for place in &syntax.expected {
            let results = self.find(place).unwrap_or_default();
            ensure!(
                results.iter().all(|it| it.source.path() != path),
                "{path} is both an input and the expected result, and would tell the engine the answer"
            );
        }
        let text = if path == self.file.path {
            Some(self.file.without_tests())
        } else {
            // A file that is missing is reported when the case is run.
            let bytes = input.source.load().unwrap_or_default();
            inline::other_without_tests(&path, &bytes, &self.file.addresses)
        };
        if text.is_some() {
            input.source.part = text;
            input.extension = "ttl".to_owned();
        }
        Ok(())
    }

    /// The expected report, if the manifest spells it out.
    fn inline_report(&self, place: &PropertyPath) -> Result<Option<Found>> {
        let nodes = self.follow(place.steps());
        let is_described = |node: &&Term| !self.file.graph.about(node).is_empty();
        let Some(node) = nodes.iter().copied().find(is_described) else {
            return Ok(None);
        };
        ensure!(
            nodes.len() == 1,
            "the entry must have one {}",
            self.shown(place)
        );
        Ok(Some(Found {
            extension: "nt".to_owned(),
            ..self.literal(&self.file.report(node)?, place)
        }))
    }

    /// Has the result compared as the query and the entry ask, and gives the graphs that the query names.
    fn read_query(&self, case: &mut Case) -> Result<Vec<String>> {
        let base = case.base().context("the query must be a file")?;
        let query = match Query::read(&case.input().path(), &case.input().load()?, base) {
            Ok(query) => query,
            Err(_) if case.kind() != CaseKind::Valid => return Ok(Vec::new()),
            Err(error) => {
                bail!("the kit cannot read the query, to learn its order and data: {error}")
            }
        };
        let mut options = Options {
            numbers_by_value: case
                .expect
                .comparison
                .options::<Options>()?
                .numbers_by_value,
            lax_cardinality: self
                .values(&mf("resultCardinality"))
                .contains(&&*mf("LaxCardinality")),
            ..query.options
        };
        // CSV drops the datatypes, without which the keys of `ORDER BY` cannot be computed.
        if case.expect.format.is_some_and(|it| it.name == CSV) {
            options.query = None;
        }
        case.expect.comparison = options.to_comparison().into();
        Ok(query.graphs)
    }

    fn expected(&self, syntax: &Syntax, suite: &Manifest) -> Result<Expected> {
        let first = syntax
            .expected
            .first()
            .context("its syntax has no `expected`")?;
        let is_stated = |place: &PropertyPath| !self.follow(place.steps().take(1)).is_empty();
        ensure!(
            syntax.expected.iter().any(is_stated),
            "the entry has no {}",
            self.shown(first)
        );
        let mut files = Vec::new();
        for place in &syntax.expected {
            let parts = if expects_report(suite)
                && let Some(report) = self.inline_report(place)?
            {
                vec![report]
            } else {
                self.find(place)?
            };
            for found in parts {
                let graph = place
                    .label
                    .as_ref()
                    .and(found.base.clone())
                    .unwrap_or_default();
                let file_name = match found.base {
                    Some(_) => found.source.path(),
                    None => format!("result.{}", found.extension),
                };
                files.push(found.into_input(graph, file_name));
            }
        }
        // Where a result has parts, it may have none of them. A result that is a file must be one.
        let is_described =
            |node: &&Term| node.is_blank_node() || !self.file.graph.about(node).is_empty();
        let nodes = self.follow(first.steps().take(1));
        ensure!(
            !files.is_empty() || nodes.iter().all(is_described),
            "the entry has no {}",
            self.shown(first)
        );
        let source = files
            .first()
            .and_then(CaseInput::source)
            .map_or_else(|| self.text(""), Source::clone);
        let mut expected = Expected::new(
            source,
            suite.format.context("its model compares no results")?,
        );
        match suite.model.name() {
            RDF => expected.files = Some(files),
            _ => ensure!(
                files.len() == 1,
                "the entry must have one {}",
                self.shown(first)
            ),
        }
        Ok(expected)
    }

    fn find(&self, place: &PropertyPath) -> Result<Vec<Found>> {
        let mut all = Vec::new();
        for node in self.follow(place.steps()) {
            let mut found = match self.part(node, &place.file)?.unwrap_or(node) {
                Term::NamedNode(iri) => self.named(iri.as_str())?,
                Term::Literal(text) => self.literal(text.value(), place),
                _ => bail!("{} names no file", self.shown(place)),
            };
            if let Some(label) = self.part(node, &place.label)?.and_then(text_of) {
                let iri = oxrdf::NamedNode::new(label)
                    .map_err(|_| anyhow!("the name of a graph, `{label}`, is not an IRI"))?;
                found.base = Some(self.file.addresses.base(iri.as_str()));
                found.base_is_address = false;
            }
            all.push(found);
        }
        Ok(all)
    }

    /// The value of a node's property, if the table names such a property.
    fn part(&self, node: &Term, property: &Option<String>) -> Result<Option<&'a Term>> {
        match property {
            Some(property) => self.file.graph.object(node, property),
            None => Ok(None),
        }
    }

    fn named(&self, iri: &str) -> Result<Found> {
        let path = self.file.addresses.path(iri)?;
        Ok(Found {
            source: self.root.file(&path),
            base: Some(self.file.addresses.base(iri)),
            base_is_address: true,
            extension: extension(&path).to_lowercase(),
        })
    }

    fn literal(&self, text: &str, place: &PropertyPath) -> Found {
        Found {
            source: self.text(text),
            base: None,
            base_is_address: false,
            extension: place.extension.as_deref().unwrap_or("txt").to_owned(),
        }
    }

    /// A text that counts as a part of the manifest.
    pub(super) fn text(&self, text: &str) -> Source {
        Source {
            part: Some(Arc::from(text.as_bytes())),
            ..self.root.file(&self.file.path)
        }
    }

    fn shown(&self, place: &PropertyPath) -> String {
        Vec::from_iter(place.steps().map(|it| self.table.abbreviate(it))).join(" with a ")
    }
}

impl Found {
    fn into_input(self, name: String, file_name: String) -> CaseInput {
        let source = self.source;
        CaseInput {
            name: Some(name.into()),
            base: self.base,
            base_is_address: self.base_is_address,
            content: Content::File {
                file_name: file_name.into(),
                source,
            },
        }
    }
}

fn expects_report(suite: &Manifest) -> bool {
    let options = suite.comparison.options::<Options>();
    options.is_ok_and(|it| it.shacl_report)
}

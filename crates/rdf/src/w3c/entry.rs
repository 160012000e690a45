//! Making a case of an entry in a manifest.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use indexmap::IndexSet;
use oxrdf::Term;
use oxrdf::vocab::{rdf, rdfs};

use super::manifest_file::ManifestFile;
use super::mf;
use super::table::{PropertyPath, Syntax, Table, TestType, UNKNOWN};
use crate::result_formats::{CSV, FORMAT_INPUT};
use crate::sparql::may_be_remote;
use crate::{Options, Query, RDF};
use model::store::REMOTE;
use suite::{
    Case, CaseInput, CaseKind, Content, Expect, Expected, Manifest, Notes, Obstacle, Results, Root,
    Source,
};

pub(super) struct Entry<'a> {
    pub root: &'a Root,
    pub table: &'a Table,
    pub file: &'a ManifestFile,
    pub node: &'a Term,
}

/// A file that an entry names, or a text that it gives in place of one.
struct Found {
    source: Source,
    base: Option<String>,
    /// False if the entry gives the file's graph a name of its own.
    base_is_address: bool,
    extension: String,
}

impl<'a> Entry<'a> {
    /// The row of the table that says what the entry means.
    pub(super) fn test_type(&self) -> Option<&'a TestType> {
        let (types, names) = (self.values(rdf::TYPE.as_str()), self.values(&mf("name")));
        let (actions, results) = (self.values(&mf("action")), self.values(&mf("result")));
        let has_extension = |wanted: &str| {
            let mut extensions = actions.iter().map(|it| extension(it));
            extensions.any(|it| it.eq_ignore_ascii_case(wanted))
        };
        let has_name = |wanted: &str| names.iter().any(|it| it.contains(wanted));
        let has_result = |wanted: &str| wanted.split('|').any(|it| results.contains(&it));
        self.table.types.iter().find(|row| {
            row.iri.split('|').any(|iri| types.contains(&iri))
                && row.if_extension.as_deref().is_none_or(has_extension)
                && row.if_name.as_deref().is_none_or(has_name)
                && row.if_result.as_deref().is_none_or(has_result)
        })
    }

    /// The end of its IRI, or else its `mf:name`.
    pub(super) fn name(&self) -> String {
        let names = self.values(&mf("name"));
        let name = self.iri().map(last_part).or(names.first().copied());
        let name = name.map(in_one_line).filter(|it| !it.is_empty());
        name.unwrap_or_else(|| "entry".to_owned())
    }

    fn iri(&self) -> Option<&'a str> {
        match self.node {
            Term::NamedNode(node) => Some(node.as_str()),
            _ => None,
        }
    }

    /// `suite` is the manifest of the suite that the entry's type belongs to.
    pub(super) fn case(&self, suite: &Manifest) -> Case {
        let test_type = self.test_type();
        let kind = test_type.map_or(CaseKind::Smoke, |it| it.kind);
        let folder = &self.file.path[..self.file.path.rfind('/').map_or(0, |at| at + 1)];
        let (names, comments) = (
            self.values(&mf("name")),
            self.values(rdfs::COMMENT.as_str()),
        );
        let (iri, name) = (self.iri(), self.name());
        let tags = [rdf::TYPE.as_str()]
            .into_iter()
            .chain(self.table.tags.iter().map(String::as_str));
        let tags = tags.flat_map(|property| self.values(property));
        let tags = tags.map(|value| {
            in_one_line(last_part(value))
                .replace(' ', "-")
                .to_lowercase()
        });
        let id = format!("{}/{}/{folder}{name}", suite.syntax, kind.side());
        let description = comments
            .iter()
            .chain(&names)
            .find(|it| !it.trim().is_empty());
        let notes = Notes {
            description: in_one_line(description.unwrap_or(&"")),
            tags: Vec::from_iter(IndexSet::<_>::from_iter(tags.filter(|tag| !tag.is_empty()))),
            criterion: iri.map(|iri| self.file.addresses.criterion(iri)),
            is_smoke: kind == CaseKind::Smoke,
            ..Notes::default()
        };
        let expect = Expect {
            check: test_type.and_then(|it| Some(it.check.as_ref()?.to_lowercase())),
            format: test_type.and_then(TestType::result_format),
            comparison: suite.comparison.clone(),
            ..Expect::new(kind, Results::Ignored)
        };
        // An entry whose files cannot be found keeps this empty input.
        let mut case = Case {
            notes,
            ..Case::new(id, vec![CaseInput::unnamed(self.text(""))], expect)
        };
        let syntax = &self.table.syntaxes[test_type.map_or(UNKNOWN, |it| &it.syntax)];
        let retirement = self.retirement();
        // An untested case keeps an engine from conforming, unless it is disputed.
        case.disputed = retirement.is_some();
        case.obstacle = match retirement.or_else(|| self.unknown(test_type.map(|_| syntax))) {
            Some(why) => Some(Obstacle::Unknown(why)),
            None => (self.add_files(&mut case, syntax, suite).err())
                .map(|error| Obstacle::Broken(format!("{error:#}"))),
        };
        case
    }

    fn add_files(&self, case: &mut Case, syntax: &Syntax, suite: &Manifest) -> Result<()> {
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
            case.notes.tags.push(REMOTE.to_owned());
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

    /// Keeps the expected report from the engine, if the input is a manifest too.
    fn hide_tests_in(&self, input: &mut Found, syntax: &Syntax) -> Result<()> {
        let (path, addresses) = (input.source.path(), &self.file.addresses);
        if input.source.part.is_some() {
            return Ok(());
        }
        let text = if path == self.file.path {
            self.file.without_tests()
        } else {
            let mut results = syntax
                .expected
                .iter()
                .flat_map(|it| self.find(it))
                .flatten();
            ensure!(
                results.all(|it| it.source.path() != path),
                "{path} is both an input and the expected result, and would tell the engine the answer"
            );
            // A file that is missing is reported when the case is run.
            let bytes = input.source.load().unwrap_or_default();
            let published_at = addresses.published_at.as_deref();
            match ManifestFile::read(&path, &bytes, published_at, addresses.reading) {
                Ok(other) => other.without_tests(),
                Err(_) => return Ok(()),
            }
        };
        input.source.part = Some(text);
        input.extension = "ttl".to_owned();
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
        case.expect.comparison = options.to_comparison();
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
            let parts = match expects_report(suite)
                .then(|| self.inline_report(place))
                .transpose()?
            {
                Some(Some(report)) => vec![report],
                _ => self.find(place)?,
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
    fn text(&self, text: &str) -> Source {
        Source {
            part: Some(Arc::from(text.as_bytes())),
            ..self.root.file(&self.file.path)
        }
    }

    pub(super) fn follow<'s>(&self, steps: impl Iterator<Item = &'s str>) -> Vec<&'a Term> {
        let mut nodes = vec![self.node];
        for step in steps {
            let mut next = IndexSet::new();
            for node in nodes {
                for property in step.split('|') {
                    next.extend(self.file.graph.objects(node, property));
                }
            }
            nodes = Vec::from_iter(next);
        }
        nodes
    }

    /// The IRIs and texts that are values of one of the entry's properties.
    pub(super) fn values(&self, property: &str) -> Vec<&'a str> {
        let values = self.follow([property].into_iter());
        values.into_iter().filter_map(text_of).collect()
    }

    fn shown(&self, place: &PropertyPath) -> String {
        Vec::from_iter(place.steps().map(|it| self.table.abbreviate(it))).join(" with a ")
    }
}

impl Found {
    fn into_input(self, name: String, file_name: String) -> CaseInput {
        let source = self.source;
        CaseInput {
            name: Some(name),
            base: self.base,
            base_is_address: self.base_is_address,
            content: Content::File { file_name, source },
        }
    }
}

fn expects_report(suite: &Manifest) -> bool {
    let options = suite.comparison.options::<Options>();
    options.is_ok_and(|it| it.shacl_report)
}

fn text_of(term: &Term) -> Option<&str> {
    match term {
        Term::NamedNode(node) => Some(node.as_str()),
        Term::Literal(literal) => Some(literal.value()),
        _ => None,
    }
}

fn last_part(iri: &str) -> &str {
    iri.rsplit(['#', '/'])
        .find(|part| !part.is_empty())
        .unwrap_or(iri)
}

fn extension(path: &str) -> &str {
    last_part(path).rsplit_once('.').map_or("txt", |it| it.1)
}

fn in_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

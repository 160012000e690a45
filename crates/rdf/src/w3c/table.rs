//! The table of test types: the built-in one, and what users add to it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::Reading;
use crate::{RDF, result_formats};
use base::text::one_of;
use base::toml_file;
use model::{Comparison, FIRST_INPUT, Models, RequiredFormat};
use suite::{CaseKind, Manifest};

pub const BUILT_IN: &[u8] = include_bytes!("test-types.toml");
/// The suite of the entries whose types are not in the table.
pub(super) const UNKNOWN: &str = "unknown-types";

/// Once it has been read, its prefixed names are full IRIs. A type or a step may offer several, with `|` between them.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Table {
    #[serde(rename = "format")]
    _format: Option<i64>,
    prefixes: BTreeMap<String, String>,
    pub tags: Vec<String>,
    /// The tags from those properties that take a test out of its suite.
    pub retired: Vec<String>,
    /// The properties of an entry that do not change its question.
    pub notes: Vec<String>,
    pub ignored: Vec<String>,
    pub types: Vec<TestType>,
    pub syntaxes: BTreeMap<String, Syntax>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct TestType {
    #[serde(rename = "type")]
    pub iri: String,
    /// The row is only for entries whose action is a file with this extension.
    pub if_extension: Option<String>,
    /// The row is only for entries whose `mf:name` holds this text.
    pub if_name: Option<String>,
    /// The row is only for entries whose `mf:result` is this IRI.
    pub if_result: Option<String>,
    pub kind: CaseKind,
    pub syntax: String,
    /// The check that must refuse an invalid entry.
    pub check: Option<String>,
    /// The format of results that the entry is a test of.
    result_format: Option<String>,
    /// The edition of the built-in table that added the row, if that was not the first.
    since: Option<u32>,
}

/// What the entries of one suite have in common.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Syntax {
    title: Option<String>,
    standard: Option<String>,
    model: String,
    /// That of the first input, as an engine finds it.
    extension: Option<String>,
    pub compare: Comparison,
    pub inputs: Vec<PropertyPath>,
    pub expected: Vec<PropertyPath>,
    /// The first input is a SPARQL query, and the files in its `FROM` clauses join this input.
    pub from: Option<String>,
    /// Whether the kit's own table describes it, and not a user's.
    #[serde(skip)]
    pub is_built_in: bool,
}

/// Where an entry names some of its files.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PropertyPath {
    pub name: String,
    /// The properties that lead there from the entry, with spaces between them.
    path: String,
    /// The property that names the file, where the path ends at a node that describes a graph.
    pub file: Option<String>,
    /// The property of that node which gives the graph a name other than the file's IRI.
    pub label: Option<String>,
    /// The content of the input where an entry has none.
    pub default: Option<String>,
    /// That of a file which is made from a default or a literal.
    pub extension: Option<String>,
}

impl Table {
    pub(super) fn built_in(models: Models, reading: Reading) -> Result<Self> {
        let mut table = Self::default();
        table.syntaxes.entry(UNKNOWN.to_owned()).or_default().title =
            Some("Tests of unknown types".to_owned());
        table.add(BUILT_IN, models)?;
        if reading == Reading::Earlier {
            table.retired.clear();
            table.types.retain(|row| row.since.is_none());
            let is_used = |id: &str| table.types.iter().any(|row| row.syntax == id);
            table.syntaxes.retain(|id, _| id == UNKNOWN || is_used(id));
        }
        for syntax in table.syntaxes.values_mut() {
            syntax.is_built_in = true;
        }
        Ok(table)
    }

    /// Adds the rows of a file, which take precedence over those that are here.
    pub(super) fn add(&mut self, bytes: &[u8], models: Models) -> Result<()> {
        let mut new: Self = toml_file::parse(bytes)?;
        self.prefixes.append(&mut new.prefixes);
        for row in &mut new.types {
            row.check_keys()?;
            if !self.syntaxes.contains_key(&row.syntax) {
                new.syntaxes.entry(row.syntax.clone()).or_default();
            }
        }
        for names in new.prefixed_names() {
            let iris = names.split_whitespace().map(|name| self.expand_each(name));
            *names = iris.collect::<Result<Vec<_>>>()?.join(" ");
        }
        for row in new.types.iter().filter(|it| it.result_format.is_some()) {
            let syntax = new.syntaxes.get(&row.syntax);
            ensure!(
                syntax.unwrap_or_else(|| &self.syntaxes[&row.syntax]).model == RDF,
                "`result-format` needs the model rdf"
            );
        }
        for (id, syntax) in &new.syntaxes {
            syntax
                .check(id, models)
                .with_context(|| format!("[syntaxes.{id}]"))?;
        }
        self.syntaxes.append(&mut new.syntaxes);
        self.types.splice(..0, new.types);
        self.tags.append(&mut new.tags);
        self.retired.append(&mut new.retired);
        self.notes.append(&mut new.notes);
        self.ignored.append(&mut new.ignored);
        Ok(())
    }

    fn prefixed_names(&mut self) -> Vec<&mut String> {
        let mut names = Vec::new();
        for syntax in self.syntaxes.values_mut() {
            for place in syntax.inputs.iter_mut().chain(&mut syntax.expected) {
                names.push(&mut place.path);
                names.extend(&mut place.file);
                names.extend(&mut place.label);
            }
        }
        for row in &mut self.types {
            names.push(&mut row.iri);
            names.extend(&mut row.if_result);
        }
        names.extend(&mut self.tags);
        names.extend(&mut self.notes);
        names.extend(&mut self.ignored);
        names
    }

    /// An IRI as the table would write it.
    pub(super) fn abbreviate(&self, iri: &str) -> String {
        let iri = iri.split('|').next().unwrap_or(iri);
        let name = |(prefix, namespace)| {
            Some(format!(
                "{prefix}:{}",
                iri.strip_prefix::<&String>(namespace)?
            ))
        };
        self.prefixes
            .iter()
            .find_map(name)
            .unwrap_or_else(|| format!("<{iri}>"))
    }

    fn expand_each(&self, choice: &str) -> Result<String> {
        let iris = choice.split('|').map(|name| self.expand(name));
        Ok(iris.collect::<Result<Vec<_>>>()?.join("|"))
    }

    fn expand(&self, name: &str) -> Result<String> {
        if let Some(iri) = name.strip_prefix('<').and_then(|it| it.strip_suffix('>')) {
            return Ok(iri.to_owned());
        }
        let iri = name
            .split_once(':')
            .and_then(|(prefix, rest)| Some([self.prefixes.get(prefix)?, rest].concat()));
        iri.with_context(|| {
            let prefixes = one_of(&Vec::from_iter(self.prefixes.keys().cloned()));
            format!("`{name}` is neither an IRI in angle brackets nor a name with one of the [prefixes]: {prefixes}")
        })
    }
}

impl TestType {
    pub(super) fn result_format(&self) -> Option<&'static RequiredFormat> {
        let name = self.result_format.as_ref()?;
        result_formats::REQUIRED.iter().find(|it| it.name == name)
    }

    fn check_keys(&self) -> Result<()> {
        let iri = &self.iri;
        ensure!(
            self.check.is_none() || self.kind == CaseKind::Invalid,
            "the type {iri} has a `check`, but is not invalid"
        );
        if self.result_format.is_some() {
            let names = result_formats::REQUIRED.iter().map(|it| it.name.to_owned());
            ensure!(
                self.result_format().is_some() && self.kind == CaseKind::Valid,
                "the type {iri} has a `result-format`, so it must be valid, and that must be {}",
                one_of(&Vec::from_iter(names))
            );
        }
        Ok(())
    }
}

impl Syntax {
    pub(super) fn manifest(&self, id: &str, models: Models) -> Result<Manifest> {
        let model = models.named(&self.model).context("`model`")?;
        let mut manifest = Manifest::of_syntax(id, model, self.compare.clone(), models)?;
        manifest.title = self.title.clone().unwrap_or(manifest.title);
        manifest.standard.clone_from(&self.standard);
        let usual = model.reader().and_then(|reader| reader.extension(id));
        let usual = usual.map(str::to_owned);
        manifest.extensions.extend(self.extension.clone().or(usual));
        // One engine may run suites of several models, and says only once what it emits.
        manifest.format = model
            .formats()
            .iter()
            .find(|it| !it.is_dump)
            .map(|it| it.name);
        Ok(manifest)
    }

    fn check(&self, id: &str, models: Models) -> Result<()> {
        let is_plain = |name: &str| {
            !name.is_empty()
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        let is_word = |name: &str| name.split('.').all(is_plain);
        let manifest = self.manifest(id, models)?;
        ensure!(
            is_word(id),
            "the name of a syntax is made of letters, digits, `-`, `_` and `.`"
        );
        ensure!(!self.inputs.is_empty(), "`inputs` is empty");
        ensure!(
            self.inputs
                .iter()
                .map(|it| &it.name)
                .chain(&self.from)
                .all(|name| is_plain(name)),
            "each input needs a `name` of letters, digits, `-` and `_`"
        );
        let extensions = self.inputs.iter().filter_map(|it| it.extension.as_ref());
        ensure!(
            extensions.chain(&self.extension).all(|it| is_word(it)),
            "an `extension` is written as in \"ttl\""
        );
        ensure!(
            self.inputs
                .iter()
                .chain(&self.expected)
                .all(|it| !it.path.is_empty()),
            "each input and expected file needs a `path`, such as \"mf:action\""
        );
        ensure!(
            self.inputs
                .iter()
                .all(|input| self.expected.iter().all(|it| !it.overlaps(input))),
            "an input has the `path` of the expected result, and would tell the engine the answer"
        );
        ensure!(
            self.from.is_none() || manifest.model.name() == RDF,
            "`from` needs the model rdf"
        );
        Ok(())
    }
}

impl Default for Syntax {
    fn default() -> Self {
        let place = |name: &str, property| PropertyPath {
            name: name.to_owned(),
            path: format!("<{}>", super::mf(property)),
            ..PropertyPath::default()
        };
        Self {
            title: None,
            standard: None,
            model: RDF.to_owned(),
            extension: None,
            compare: Comparison::default(),
            inputs: vec![place(FIRST_INPUT, "action")],
            expected: vec![place("", "result")],
            from: None,
            is_built_in: false,
        }
    }
}

impl PropertyPath {
    pub(super) fn steps(&self) -> impl Iterator<Item = &str> {
        self.path.split(' ')
    }

    /// Whether the two paths may lead to the same files.
    fn overlaps(&self, other: &Self) -> bool {
        let share = |(ours, theirs): (&str, &str)| {
            ours.split('|')
                .any(|iri| theirs.split('|').any(|it| it == iri))
        };
        self.steps().count() == other.steps().count() && self.steps().zip(other.steps()).all(share)
    }
}

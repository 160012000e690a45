//! The table of test types: the built-in one, and what users add to it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::RDF;
use base::text::one_of;
use base::toml_file;
use model::{Comparison, FIRST_INPUT, Models};
use suite::{CaseKind, Manifest};

pub const BUILT_IN: &[u8] = include_bytes!("test-types.toml");
/// The suite of the entries whose types are not in the table.
pub(super) const UNKNOWN: &str = "unknown-types";

/// Once it has been read, its prefixed names are full IRIs.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Table {
    #[serde(rename = "format")]
    _format: Option<i64>,
    prefixes: BTreeMap<String, String>,
    pub tags: Vec<String>,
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
    pub kind: CaseKind,
    pub syntax: String,
    /// The check that must refuse an invalid entry.
    pub check: Option<String>,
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
    pub(super) fn built_in(models: Models) -> Result<Self> {
        let mut table = Self::default();
        table.syntaxes.entry(UNKNOWN.to_owned()).or_default().title =
            Some("Tests of unknown types".to_owned());
        table.add(BUILT_IN, models)?;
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
            ensure!(
                row.check.is_none() || row.kind == CaseKind::Invalid,
                "the type {} has a `check`, but is not invalid",
                row.iri
            );
            if !self.syntaxes.contains_key(&row.syntax) {
                new.syntaxes.entry(row.syntax.clone()).or_default();
            }
        }
        let places = new
            .syntaxes
            .values_mut()
            .flat_map(|it| it.inputs.iter_mut().chain(&mut it.expected));
        let names = (places
            .flat_map(|it| [Some(&mut it.path), it.file.as_mut(), it.label.as_mut()])
            .flatten())
        .chain(new.types.iter_mut().map(|row| &mut row.iri))
        .chain(&mut new.tags)
        .chain(&mut new.ignored);
        for names in names {
            let iris = names.split_whitespace().map(|name| self.expand(name));
            *names = iris.collect::<Result<Vec<_>>>()?.join(" ");
        }
        for (id, syntax) in &new.syntaxes {
            syntax
                .check(id, models)
                .with_context(|| format!("[syntaxes.{id}]"))?;
        }
        self.syntaxes.append(&mut new.syntaxes);
        self.types.splice(..0, new.types);
        self.tags.append(&mut new.tags);
        self.ignored.append(&mut new.ignored);
        Ok(())
    }

    /// An IRI as the table would write it.
    pub(super) fn abbreviate(&self, iri: &str) -> String {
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
                .all(|input| self.expected.iter().all(|it| it.path != input.path)),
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
}

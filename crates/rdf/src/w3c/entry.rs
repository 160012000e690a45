//! Making a case of an entry in a manifest.

use indexmap::IndexSet;
use oxrdf::Term;
use oxrdf::vocab::{rdf, rdfs};
use suite::{Case, CaseInput, CaseKind, Expect, Manifest, Notes, Obstacle, Results, Root};

use super::manifest_file::ManifestFile;
use super::mf;
use super::table::{Table, TestType, UNKNOWN};

pub(super) struct Entry<'a> {
    pub root: &'a Root,
    pub table: &'a Table,
    pub file: &'a ManifestFile,
    pub node: &'a Term,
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

    fn description(&self) -> String {
        let properties = [rdfs::COMMENT.as_str(), &mf("name"), rdfs::LABEL.as_str()];
        let mut texts = properties.iter().flat_map(|it| self.values(it));
        in_one_line(texts.find(|it| !it.trim().is_empty()).unwrap_or_default())
    }

    fn tags(&self) -> Vec<String> {
        let mut values = self.values(rdf::TYPE.as_str());
        values.extend(self.table.tags.iter().flat_map(|it| self.values(it)));
        let tags = IndexSet::<_>::from_iter(values.into_iter().map(tag));
        Vec::from_iter(tags.into_iter().filter(|it| !it.is_empty()))
    }

    /// `suite` is the manifest of the suite that the entry's type belongs to.
    pub(super) fn case(&self, suite: &Manifest) -> Case {
        let test_type = self.test_type();
        let kind = test_type.map_or(CaseKind::Smoke, |it| it.kind);
        let folder = &self.file.path[..self.file.path.rfind('/').map_or(0, |at| at + 1)];
        let (iri, name) = (self.iri(), self.name());
        let id = format!("{}/{}/{folder}{name}", suite.syntax, kind.side());
        let notes = Notes {
            description: self.description(),
            tags: self.tags(),
            criterion: iri.map(|iri| self.file.addresses.criterion(iri)),
            is_smoke: kind == CaseKind::Smoke,
            ..Notes::default()
        };
        let expect = Expect {
            check: test_type.and_then(|it| Some(it.check.as_ref()?.to_lowercase())),
            format: test_type.and_then(TestType::result_format),
            comparison: suite.comparison.clone().into(),
            ..Expect::new(kind, Results::Ignored)
        };
        // An entry whose files cannot be found keeps this empty input.
        let mut case = Case {
            notes: notes.into(),
            ..Case::new(id, vec![CaseInput::unnamed(self.text(""))], expect)
        };
        let syntax = &self.table.syntaxes[test_type.map_or(UNKNOWN, |it| &it.syntax)];
        let retirement = self.retirement();
        // An untested case keeps an engine from conforming, unless it is disputed.
        case.disputed = retirement.is_some();
        case.obstacle = match retirement.or_else(|| self.unknown(test_type.map(|_| syntax))) {
            Some(why) => Some(Obstacle::Unknown(why).into()),
            None => (self.add_files(&mut case, syntax, suite).err())
                .map(|error| Obstacle::Broken(format!("{error:#}")).into()),
        };
        case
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
}

pub(super) fn text_of(term: &Term) -> Option<&str> {
    match term {
        Term::NamedNode(node) => Some(node.as_str()),
        Term::Literal(literal) => Some(literal.value()),
        _ => None,
    }
}

/// The tag that a value of a property gives.
pub(super) fn tag(value: &str) -> String {
    let words = in_one_line(last_part(value));
    words.replace(' ', "-").to_lowercase()
}

fn last_part(iri: &str) -> &str {
    iri.rsplit(['#', '/'])
        .find(|part| !part.is_empty())
        .unwrap_or(iri)
}

pub(super) fn extension(path: &str) -> &str {
    last_part(path).rsplit_once('.').map_or("txt", |it| it.1)
}

fn in_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

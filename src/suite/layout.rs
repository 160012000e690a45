//! Which suites a tree holds, and where their parts lie, in our layout or the public suite's.

use std::collections::BTreeMap;
use std::io;

use super::Side;
use super::tree::Tree;
use crate::model;

/// In the public layout, the optional files beside a suite's `in` folder. `export` writes them.
pub(super) const MANIFEST: &str = "suite.toml";
pub(super) const CASE_LIST: &str = "cases.csv";

/// The paths of a suite's parts. Any of them may not exist.
#[derive(Debug, Clone)]
pub(super) struct Places {
    pub manifest: String,
    pub case_list: String,
    pub inputs: Vec<Inputs>,
    pub baselines: String,
    pub fixtures: String,
    /// Whether the layout is one in which suites come without manifests.
    pub is_public: bool,
}

/// A folder of cases.
#[derive(Debug, Clone)]
pub(super) struct Inputs {
    pub path: String,
    /// Its name in the public layout.
    pub name: &'static str,
    pub side: Side,
    /// The check that must refuse every case in it.
    pub reason: Option<&'static str>,
}

/// The suites by id. `name` is that of the root folder, which may itself be one public suite.
pub(super) fn discover(tree: &Tree, name: &str) -> io::Result<BTreeMap<String, Places>> {
    let mut suites = BTreeMap::new();
    let mut holds_cases = false;
    for child in tree.children("suites")? {
        let id = child
            .name
            .strip_suffix(".toml")
            .or(child.name.strip_suffix(".csv"));
        suites.extend(id.map(|id| (id.to_owned(), Places::ours(id))));
    }
    let has_manifests = !suites.is_empty();
    for side in ["in", "invalid"] {
        for child in tree.children(side)? {
            holds_cases |= !child.is_folder;
            if child.is_folder {
                suites.insert(child.name.clone(), Places::ours(&child.name));
            }
        }
    }
    if has_manifests || !suites.is_empty() && !holds_cases {
        return Ok(suites);
    }
    if let Some(places) = Places::public(tree, ".")? {
        return Ok(BTreeMap::from([(name.to_owned(), places)]));
    }
    for top in folders(tree, ".")? {
        let Some(places) = Places::public(tree, &top)? else {
            continue;
        };
        // The public `rdf` folder keeps two further suites inside itself.
        for inner in folders(tree, &top)? {
            let path = format!("{top}/{inner}");
            if !places.holds(&path) {
                suites
                    .extend(Places::public(tree, &path)?.map(|it| (format!("{top}-{inner}"), it)));
            }
        }
        suites.insert(top, places);
    }
    Ok(suites)
}

impl Places {
    fn ours(id: &str) -> Self {
        Self {
            manifest: format!("suites/{id}.toml"),
            case_list: format!("suites/{id}.csv"),
            inputs: [("in", Side::In), ("invalid", Side::Invalid)]
                .map(|(name, side)| Inputs {
                    path: format!("{name}/{id}"),
                    name,
                    side,
                    reason: None,
                })
                .into(),
            baselines: format!("baseline/{id}"),
            fixtures: format!("fixtures/{id}"),
            is_public: false,
        }
    }

    /// The suite in `folder`, if there is one.
    fn public(tree: &Tree, folder: &str) -> io::Result<Option<Self>> {
        let children = folders(tree, folder)?;
        let has = |name: &str| children.iter().any(|child| child == name);
        let path = |name: &str| match folder {
            "." => name.to_owned(),
            _ => format!("{folder}/{name}"),
        };
        let inputs = |name, side, reason| Inputs {
            path: path(name),
            name,
            side,
            reason,
        };
        let inputs = if has("in") || has("invalid") {
            vec![
                inputs("in", Side::In, None),
                inputs("invalid", Side::Invalid, None),
            ]
        } else if has("level-1") {
            vec![
                inputs("level-1/valid", Side::In, None),
                inputs("level-1/invalid", Side::Invalid, Some(model::VIOLATION)),
                inputs("level-1/bad-schema", Side::Invalid, Some(model::BAD_SCHEMA)),
            ]
        } else {
            return Ok(None);
        };
        Ok(Some(Self {
            manifest: path(MANIFEST),
            case_list: path(CASE_LIST),
            inputs,
            baselines: path("baseline"),
            fixtures: path("fixtures"),
            is_public: true,
        }))
    }

    /// Whether the folder at `path` is, or contains, one of the suite's own.
    fn holds(&self, path: &str) -> bool {
        let inputs = self.inputs.iter().map(|inputs| &inputs.path);
        (inputs.chain([&self.baselines, &self.fixtures]))
            .any(|own| std::path::Path::new(own).starts_with(path))
    }
}

fn folders(tree: &Tree, path: &str) -> io::Result<Vec<String>> {
    let children = tree.children(path).map_err(|error| {
        io::Error::new(error.kind(), format!("{path} cannot be listed: {error}"))
    })?;
    Ok(children
        .into_iter()
        .filter(|child| child.is_folder)
        .map(|child| child.name)
        .collect())
}

//! The two layouts that keep cases in folders called `in` and `invalid`: ours and the public suite's.
//!
//! All guessing from the names of folders and files happens here.

mod load;
mod subfolders;

use std::collections::BTreeMap;
use std::io;

use anyhow::Result;

use self::load::Reading;
use super::tree::{Child, Tree};
use super::{CaseKind, Export, ExportedCase, Layout, Root, Suite};

/// This is added to the name of an input to give that of its baseline, whatever the model.
const BASELINE_SUFFIX: &str = ".cxtm";

/// In the public layout, the optional files beside a suite's `in` folder. `export` writes them.
const MANIFEST: &str = "suite.toml";
const CASE_LIST: &str = "cases.csv";

/// The paths of a suite's parts. Any of them may not exist.
#[derive(Debug, Clone)]
struct SuitePaths {
    manifest: String,
    case_list: String,
    inputs: Vec<CaseFolder>,
    baselines: String,
    fixtures: String,
    /// Whether the layout is one in which suites come without manifests.
    is_public: bool,
}

/// A folder of cases.
#[derive(Debug, Clone)]
struct CaseFolder {
    path: String,
    /// Its name in the public layout.
    name: &'static str,
    /// What its cases are, unless their rows say more.
    kind: CaseKind,
    /// The check that must refuse every case in it.
    reason: Option<&'static str>,
}

/// What a tree holds.
#[derive(Default)]
struct Discovery {
    suites: BTreeMap<String, SuitePaths>,
    /// About what seems meant to be part of a suite, and is part of none.
    warnings: Vec<String>,
    /// The same about what looks like cases.
    not_run: Vec<String>,
}

/// Recognizes `in/ID/`, `invalid/ID/` and `suites/ID.toml`.
pub fn own(root: &Root) -> Result<Option<Box<dyn Layout>>> {
    in_our_layout(root)?
        .map(|found| found.into_layout(root))
        .transpose()
}

/// Recognizes `ID/in/`. It takes any root, so that its warnings can say why it finds no suite.
pub fn public(root: &Root) -> Result<Option<Box<dyn Layout>>> {
    // The root may itself be one suite, which is then named after it.
    let name = match &root.tree {
        Tree::Disk(path) => path.file_name().unwrap_or_default().to_string_lossy(),
        Tree::Embedded(_) => "".into(),
    };
    in_public_layout(&root.tree, &name)?
        .into_layout(root)
        .map(Some)
}

impl Discovery {
    fn into_layout(mut self, root: &Root) -> Result<Box<dyn Layout>> {
        misspelled(&root.tree, ".", &mut self.warnings, &mut self.not_run)?;
        Ok(Box::new(self))
    }
}

impl Layout for Discovery {
    fn suite_ids(&self) -> Vec<String> {
        self.suites.keys().cloned().collect()
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn load(&self, root: &Root, id: &str) -> Result<Suite> {
        load::load(root, id, &self.suites[id], Reading::Current)
    }

    fn load_as_released(&self, root: &Root, id: &str) -> Option<Suite> {
        load::load(root, id, &self.suites[id], Reading::Released).ok()
    }

    fn not_run(&self) -> &[String] {
        &self.not_run
    }

    fn export(&self, root: &Root, suite: &Suite) -> Result<Export> {
        let (paths, mut files) = (&self.suites[&suite.id], BTreeMap::new());
        let inputs = paths
            .inputs
            .iter()
            .map(|inputs| (inputs.name, &inputs.path));
        for (place, path) in inputs.chain([
            ("baseline", &paths.baselines),
            ("fixtures", &paths.fixtures),
        ]) {
            let folder = root.list(path)?;
            for name in folder.files() {
                files.insert(format!("{place}/{name}"), folder.load(name)?);
            }
        }
        for (name, path) in [(MANIFEST, &paths.manifest), (CASE_LIST, &paths.case_list)] {
            files.extend(root.read(path)?.map(|bytes| (name.to_owned(), bytes)));
        }
        let mut cases = Vec::new();
        for case in suite.cases.iter() {
            let baseline = case.expect.baseline().filter(|it| it.exists());
            cases.push(ExportedCase {
                input: format!("{}/{}", case.kind().side(), case.name()),
                baseline: baseline.map(|file| format!("baseline/{}", file.name)),
            });
        }
        Ok(Export { files, cases })
    }
}

fn in_our_layout(root: &Root) -> io::Result<Option<Discovery>> {
    let tree = &root.tree;
    let Discovery {
        mut suites,
        mut warnings,
        mut not_run,
    } = Discovery::default();
    for child in tree.children("suites")? {
        let Some((id, extension)) = child.name.rsplit_once('.') else {
            continue;
        };
        match (extension, &*extension.to_lowercase()) {
            ("toml" | "csv", _) => drop(suites.insert(id.to_owned(), SuitePaths::ours(id))),
            (_, right @ ("toml" | "csv")) => warnings.push(format!(
                "suites/{} must be called {id}.{right} to be read",
                child.name
            )),
            _ => {}
        }
    }
    let has_manifests = !suites.is_empty();
    let mut holds_files = false;
    for side in ["in", "invalid"] {
        for Child { name, is_folder } in tree.children(side)? {
            holds_files |= !is_folder;
            if is_folder {
                suites.insert(name.clone(), SuitePaths::ours(&name));
            } else if !is_for_people(&name) {
                not_run.push(format!(
                    "{side}/{name} is not run as a case, because it is not in a suite's folder"
                ));
            }
        }
    }
    if suites.is_empty() || !has_manifests && holds_files && is_one_suite(root, &suites)? {
        return Ok(None);
    }
    for id in folders(tree, "baseline")? {
        if !suites.contains_key(&id) {
            warnings.push(format!(
                "baseline/{id} is an orphan: there is no folder in/{id}"
            ));
        }
    }
    Ok(Some(Discovery {
        suites,
        warnings,
        not_run,
    }))
}

/// Whether a root with both files and `folders` among its inputs is one public suite, whose cases
/// include what is in the folders. If not, the folders are suites and the files are strays.
fn is_one_suite(root: &Root, folders: &BTreeMap<String, SuitePaths>) -> io::Result<bool> {
    let tree = &root.tree;
    let is_public = |child: &Child| {
        [MANIFEST, CASE_LIST].contains(&&*child.name) || child.name.ends_with(BASELINE_SUFFIX)
    };
    if tree
        .children(".")?
        .iter()
        .chain(&tree.children("baseline")?)
        .any(is_public)
    {
        return Ok(true);
    }
    for paths in folders.values() {
        let is_built_in = root.built_in().read(&paths.manifest)?.is_some();
        if is_built_in || !tree.children(&paths.baselines)?.is_empty() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn in_public_layout(tree: &Tree, name: &str) -> io::Result<Discovery> {
    let Discovery {
        mut suites,
        mut warnings,
        mut not_run,
    } = Discovery::default();
    if let Some(paths) = SuitePaths::public(tree, ".")? {
        suites.insert(name.to_owned(), paths);
        return Ok(Discovery {
            suites,
            warnings,
            not_run,
        });
    }
    for top in folders(tree, ".")? {
        misspelled(tree, &top, &mut warnings, &mut not_run)?;
        let Some(paths) = SuitePaths::public(tree, &top)? else {
            if !tree.children(&format!("{top}/baseline"))?.is_empty() {
                warnings.push(format!(
                    "{top}/baseline is an orphan: there is no folder {top}/in"
                ));
            }
            continue;
        };
        // The public `rdf` folder keeps two further suites inside itself.
        for inner in folders(tree, &top)? {
            let path = format!("{top}/{inner}");
            if !paths.holds(&path) {
                suites.extend(
                    SuitePaths::public(tree, &path)?.map(|it| (format!("{top}-{inner}"), it)),
                );
            }
        }
        suites.insert(top, paths);
    }
    Ok(Discovery {
        suites,
        warnings,
        not_run,
    })
}

/// Tells of the names in `folder` that differ from one of a layout's only in letter case.
fn misspelled(
    tree: &Tree,
    folder: &str,
    warnings: &mut Vec<String>,
    not_run: &mut Vec<String>,
) -> io::Result<()> {
    const OF_CASES: [&str; 3] = ["in", "invalid", "level-1"];
    const OTHERS: [&str; 5] = ["suites", "baseline", "fixtures", MANIFEST, CASE_LIST];
    for Child { name, .. } in children(tree, folder)? {
        let mut names = OF_CASES.iter().chain(&OTHERS);
        if let Some(right) = names.find(|it| **it != name && it.eq_ignore_ascii_case(&name)) {
            let path = format!("{folder}/{name}");
            let list = if OF_CASES.contains(right) {
                &mut *not_run
            } else {
                &mut *warnings
            };
            list.push(format!(
                "{} must be called {right} to be read",
                path.trim_start_matches("./")
            ));
        }
    }
    Ok(())
}

/// Whether a file among the inputs is a README or the like, which nobody takes for a case.
fn is_for_people(name: &str) -> bool {
    let name = super::file_name(name).to_lowercase();
    let stem = name.strip_suffix(".txt").unwrap_or(&name);
    name.ends_with(".md") || ["readme", "todo", "license"].contains(&stem)
}

impl SuitePaths {
    fn ours(id: &str) -> Self {
        Self {
            manifest: format!("suites/{id}.toml"),
            case_list: format!("suites/{id}.csv"),
            inputs: [("in", CaseKind::Valid), ("invalid", CaseKind::Invalid)]
                .map(|(name, kind)| CaseFolder {
                    path: format!("{name}/{id}"),
                    name,
                    kind,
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
        let inputs = |name, kind, reason| CaseFolder {
            path: path(name),
            name,
            kind,
            reason,
        };
        let inputs = if has("in") || has("invalid") {
            vec![
                inputs("in", CaseKind::Valid, None),
                inputs("invalid", CaseKind::Invalid, None),
            ]
        } else if has("level-1") {
            vec![
                inputs("level-1/valid", CaseKind::Valid, None),
                inputs("level-1/invalid", CaseKind::Invalid, Some("violation")),
                inputs("level-1/bad-schema", CaseKind::Invalid, Some("schema")),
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

fn children(tree: &Tree, path: &str) -> io::Result<Vec<Child>> {
    tree.children(path)
        .map_err(|error| io::Error::new(error.kind(), format!("{path} cannot be listed: {error}")))
}

fn folders(tree: &Tree, path: &str) -> io::Result<Vec<String>> {
    Ok(children(tree, path)?
        .into_iter()
        .filter(|child| child.is_folder)
        .map(|child| child.name)
        .collect())
}

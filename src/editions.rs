//! The built-in suites, in each of their editions.
//!
//! The latest is in the top folders of the checkout. `editions/N` holds the files in which edition N
//! differs from the next, and in `added.txt` the paths of those that only the next one has.

use std::path::MAIN_SEPARATOR;

use include_dir::{Dir, DirEntry, include_dir};
use suite::EmbeddedFiles;

static TOP_FOLDERS: [(&str, Dir<'static>); 4] = [
    ("suites/", include_dir!("$CARGO_MANIFEST_DIR/suites")),
    ("in/", include_dir!("$CARGO_MANIFEST_DIR/in")),
    ("invalid/", include_dir!("$CARGO_MANIFEST_DIR/invalid")),
    ("baseline/", include_dir!("$CARGO_MANIFEST_DIR/baseline")),
];
static EARLIER: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/editions");

/// The files of each edition, from the first on.
pub(crate) fn all() -> Vec<EmbeddedFiles> {
    let mut files = EmbeddedFiles::new();
    for (prefix, folder) in &TOP_FOLDERS {
        add(&mut files, prefix, folder, folder);
    }
    let mut editions = vec![files];
    for number in (1..=EARLIER.dirs().count()).rev() {
        let changes = EARLIER.get_dir(number.to_string());
        let changes = changes.expect("the editions are numbered from 1");
        let mut files = editions[0].clone();
        add(&mut files, "", changes, changes);
        let added = String::from_utf8_lossy(files.remove("added.txt").unwrap_or_default());
        for path in added.lines() {
            files.remove(path);
        }
        editions.insert(0, files);
    }
    editions
}

/// Adds the files in and below `folder`, each named by `prefix` and its path from `top`.
fn add(files: &mut EmbeddedFiles, prefix: &str, top: &Dir<'static>, folder: &Dir<'static>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => add(files, prefix, top, inner),
            DirEntry::File(file) => {
                let path = file.path().strip_prefix(top.path()).unwrap_or(file.path());
                let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
                files.insert([prefix, &path].concat(), file.contents());
            }
        }
    }
}

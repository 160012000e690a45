//! The built-in suites, in each of their editions.
//!
//! The latest is in the top folders of the checkout. `editions/N` holds the files in which edition N
//! differs from the next, and in `added.txt` the paths of those that only the next one has.

use std::collections::BTreeMap;
use std::path::MAIN_SEPARATOR;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use include_dir::{Dir, DirEntry, include_dir};

const LATEST: u32 = 2;

static TOP_FOLDERS: [(&str, Dir<'static>); 4] = [
    ("suites/", include_dir!("$CARGO_MANIFEST_DIR/suites")),
    ("in/", include_dir!("$CARGO_MANIFEST_DIR/in")),
    ("invalid/", include_dir!("$CARGO_MANIFEST_DIR/invalid")),
    ("baseline/", include_dir!("$CARGO_MANIFEST_DIR/baseline")),
];
static EARLIER: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/editions");

type Files = BTreeMap<String, &'static [u8]>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Edition(u32);

impl Edition {
    pub(crate) const LATEST: Self = Self(LATEST);

    pub(crate) fn numbered(number: u32) -> Result<Self> {
        ensure!(
            (1..=LATEST).contains(&number),
            "this kit has editions 1 to {LATEST} of the built-in suites, and no edition {number}"
        );
        Ok(Self(number))
    }

    pub(crate) fn number(self) -> u32 {
        self.0
    }

    pub(super) fn others(self) -> impl Iterator<Item = Self> {
        (1..=LATEST).map(Self).filter(move |other| *other != self)
    }

    pub(super) fn file(self, path: &str) -> Option<&'static [u8]> {
        self.files().get(path).copied()
    }

    /// The files in and below `folder`, by their paths from it.
    pub(super) fn below(self, folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
        let prefix = if matches!(folder, "" | ".") {
            String::new()
        } else {
            format!("{folder}/")
        };
        let files = self.files().range(prefix.clone()..);
        files.map_while(move |(path, bytes)| Some((path.strip_prefix(&prefix)?, *bytes)))
    }

    fn files(self) -> &'static Files {
        static FILES: [OnceLock<Files>; LATEST as usize] = [const { OnceLock::new() }; _];
        FILES[self.0 as usize - 1].get_or_init(|| {
            let Some(own) = EARLIER.get_dir(self.0.to_string()) else {
                let tops = TOP_FOLDERS.iter();
                return tops
                    .flat_map(|(top, folder)| list(folder, top, folder))
                    .collect();
            };
            let mut files = Self(self.0 + 1).files().clone();
            files.extend(list(own, "", own));
            let added = String::from_utf8_lossy(files.remove("added.txt").unwrap_or_default());
            for path in added.lines() {
                files.remove(path);
            }
            files
        })
    }
}

/// The files in and below `folder`, each named by `prefix` and its path from `top`.
fn list(top: &Dir<'static>, prefix: &str, folder: &Dir<'static>) -> Vec<(String, &'static [u8])> {
    let files = folder.entries().iter().flat_map(|entry| match entry {
        DirEntry::Dir(folder) => list(top, prefix, folder),
        DirEntry::File(file) => {
            let path = file.path().strip_prefix(top.path()).unwrap_or(file.path());
            let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
            vec![([prefix, &path].concat(), file.contents())]
        }
    });
    files.collect()
}

//! What a front end brings to every root: its models, and the suites that it has built in.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use model::Models;

pub struct Catalog {
    pub models: Models,
    /// The files of the built-in suites in each of their editions, from the first on.
    pub editions: Vec<EmbeddedFiles>,
    /// A CSV table of notes on the cases of suites that have no descriptions of their own.
    pub notes: &'static [u8],
}

/// The content of each file, by its path.
pub type EmbeddedFiles = BTreeMap<String, &'static [u8]>;

/// One edition of the built-in suites.
#[derive(Debug, Clone, Copy)]
pub struct Edition {
    number: u32,
    files: &'static EmbeddedFiles,
}

impl Catalog {
    pub fn edition(&'static self, number: u32) -> Result<Edition> {
        let latest = self.latest_edition().number;
        ensure!(
            (1..=latest).contains(&number),
            "this kit has editions 1 to {latest} of the built-in suites, and no edition {number}"
        );
        let files = &self.editions[number as usize - 1];
        Ok(Edition { number, files })
    }

    /// In a catalog without built-in suites, this has no files.
    pub fn latest_edition(&'static self) -> Edition {
        static NO_FILES: EmbeddedFiles = BTreeMap::new();
        Edition {
            number: self.editions.len() as u32,
            files: self.editions.last().unwrap_or(&NO_FILES),
        }
    }

    pub(crate) fn all_editions(&'static self) -> impl Iterator<Item = Edition> {
        let numbered = (1..).zip(&self.editions);
        numbered.map(|(number, files)| Edition { number, files })
    }
}

impl Edition {
    pub fn number(self) -> u32 {
        self.number
    }

    pub(crate) fn file(self, path: &str) -> Option<&'static [u8]> {
        self.files.get(path).copied()
    }

    /// The files in and below `folder`, by their paths from it.
    pub(crate) fn below(self, folder: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
        let prefix = match folder {
            "" | "." => String::new(),
            _ => format!("{folder}/"),
        };
        let files = self.files.range(prefix.clone()..);
        files.map_while(move |(path, bytes)| Some((path.strip_prefix(&prefix)?, *bytes)))
    }
}

impl PartialEq for Edition {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

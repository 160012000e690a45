//! The options that choose suites and cases.

use std::path::PathBuf;

use crate::suite::{Kit, Pattern, Selection};

#[derive(Debug, Clone, clap::Args)]
pub(super) struct RootOption {
    /// Use the suites in this folder, in cxtm's layout or the public suite's [default: the built-in suites]
    #[arg(long, value_name = "DIR")]
    pub(super) root: Option<PathBuf>,
    /// Read --root as this preset describes: a built-in one (see `list --presets`) or a file
    #[arg(long, value_name = "NAME|FILE.toml")]
    pub(super) preset: Option<PathBuf>,
}

#[derive(Debug, Clone, clap::Args)]
pub(super) struct SelectionOptions {
    /// The suites [default: all]
    #[arg(value_name = "SUITE")]
    suites: Vec<String>,
    /// Only the cases whose id or file name matches (repeatable)
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<Pattern>,
    /// Only the cases with this tag (repeatable)
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Require every --tag, and not just one of them
    #[arg(long, requires = "tags")]
    all_tags: bool,
}

impl RootOption {
    pub(super) fn open(&self) -> anyhow::Result<Kit> {
        crate::catalog::open(self.root.as_deref(), self.preset.as_deref())
    }

    /// The arguments, unquoted, that choose these suites again.
    pub(super) fn arguments(&self) -> impl Iterator<Item = String> {
        let options = [("--preset", &self.preset), ("--root", &self.root)].into_iter();
        options
            .filter_map(|(flag, path)| {
                Some([flag.to_owned(), path.as_ref()?.display().to_string()])
            })
            .flatten()
    }
}

impl From<SelectionOptions> for Selection {
    fn from(
        SelectionOptions {
            suites,
            cases,
            tags,
            all_tags,
        }: SelectionOptions,
    ) -> Self {
        Self {
            suites,
            cases,
            tags,
            all_tags,
            ..Self::default()
        }
    }
}

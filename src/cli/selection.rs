//! The options that choose cases.

use suite::{Pattern, Selection};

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

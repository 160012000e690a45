//! Choosing the cases that an earlier run did not pass.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use runner::record::Record;

/// The ids of the cases with a problem in the record that was read from `path`. If it has any of
/// the `engines`, only their rows count.
pub(crate) fn ids(record: &Record, path: &Path, engines: &[&str]) -> Result<BTreeSet<String>> {
    let has_them = engines.iter().any(|name| record.engine(name).is_some());
    let mut ids = BTreeSet::new();
    for row in &record.cases {
        if row.is_problem() && (!has_them || engines.contains(&row.engine.as_str())) {
            ids.insert(row.id.clone());
        }
    }
    ensure!(
        !ids.is_empty(),
        "no case failed in {}, so there is nothing to run again",
        Record::name_of(path)
    );
    Ok(ids)
}

//! Our notes on the cases of the public suite, which has no descriptions of its own.

use std::sync::Arc;

use super::Case;
use super::sheet::Sheet;

/// Gives each case its note. A case of the same id with another input is another case.
pub(super) fn attach(notes: &[u8], cases: &mut [Case]) -> anyhow::Result<()> {
    let notes = Sheet::parse(notes, "case")?;
    for record in &notes.records {
        let cell = |column| notes.cell(record, column).unwrap_or_default();
        let Ok(index) = cases.binary_search_by(|case| case.id.as_str().cmp(cell("case"))) else {
            continue;
        };
        let case = &mut cases[index];
        if case
            .input()
            .digest()
            .is_some_and(|digest| digest.to_string() == cell("input"))
        {
            Arc::make_mut(&mut case.notes).note = Some(cell("note").to_owned());
        }
    }
    Ok(())
}

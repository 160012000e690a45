//! Suites of values, and `cxtm shrink`, through the binary. The engines are shell scripts.

mod fuzzing;
mod html;
mod presets;
mod requests;
mod shrink;
mod suites;

use crate::support::{Folder, Run};

impl Folder {
    /// Writes the baseline of `case` in the suite `s` from the JSON that is expected.
    fn baseline(&self, case: &str, json: &str, flags: &str) {
        self.write("expected.json", json);
        let run = self.cxtm(&format!("canon expected.json {flags}"));
        self.write(&format!("baseline/s/{case}.cxtm"), run.output());
    }
}

impl Run {
    /// Asserts the outcome of the case called `name`, and that its row mentions `words`.
    #[track_caller]
    fn has_row(&self, name: &str, outcome: &str, words: &str) {
        assert!(self.status < 2, "{self:?}");
        let ids = self.column("id");
        let id = ids.iter().find(|id| id.ends_with(&format!("/{name}")));
        let row = self.row(id.unwrap());
        assert_eq!(row["outcome"], outcome, "{row:#}");
        assert!(row.to_string().contains(words), "{row:#}");
    }
}

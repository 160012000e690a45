//! The rows as data for `cases.js`, which draws only those in view.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use indexmap::IndexSet;
use serde::Serialize;

use crate::record::{Outcome, Record, Row};
use crate::report::Cause;
use base::text::{one_line, printable};

/// The bytes of inputs, explanations and logs that a page holds besides those of the examples.
const MOST_DETAIL: usize = 8 << 20;

const FIELDS: [&str; 21] = [
    "id",
    "engine",
    "outcome",
    "tags",
    "description",
    "about",
    "evidence",
    "before",
    "after",
    "message",
    "cause",
    "disputed",
    "known",
    "note",
    "cut",
    "input",
    "included",
    "detail",
    "diff",
    "stderr",
    "time",
];

/// A table of texts, most of which recur.
#[derive(Serialize)]
pub(super) struct Cases {
    fields: &'static [&'static str],
    texts: IndexSet<String>,
    /// For each field the place of its text. A row ends with its last text that is not empty.
    rows: Vec<Vec<usize>>,
}

impl Cases {
    pub(super) fn of<'a>(record: &Record, causes: impl Iterator<Item = &'a Cause<'a>>) -> Self {
        let mut cause_of = HashMap::new();
        for cause in causes {
            cause_of.extend(cause.rows.iter().map(|row| ((&row.engine, &row.id), cause)));
        }
        let mut rows: Vec<_> = record.rows().collect();
        rows.sort_by_key(|row| match row.outcome {
            Outcome::Failed | Outcome::CantTell if row.is_excused() => 2,
            Outcome::Failed => 0,
            Outcome::CantTell => 1,
            Outcome::Untested => 3,
            Outcome::Passed => 4,
        });
        let mut cases = Self {
            fields: &FIELDS,
            texts: IndexSet::from([String::new()]),
            rows: Vec::new(),
        };
        let (mut room, mut commands) = (MOST_DETAIL, HashMap::new());
        for row in rows {
            let cause = cause_of.get(&(&row.engine, &row.id));
            let size = row.size() + row.detail.len() + row.diff.len() + row.stderr.len();
            let left = room.checked_sub(size);
            room = left.unwrap_or(room);
            let is_whole = left.is_some() || cause.is_some_and(|it| it.example().id == row.id);
            let command = commands
                .entry((&row.engine, row.suite(), row.not_deterministic))
                .or_insert_with(|| record.repeat_around(row).unwrap_or_default());
            cases.add(row, cause.map_or("", |it| &it.title), command, is_whole);
        }
        cases
    }

    fn add(&mut self, row: &Row, cause: &str, [before, after]: &[String; 2], is_whole: bool) {
        let mark = |is: bool| Cow::from(if is { "yes" } else { "" });
        let kept = |text| if is_whole { printable(text) } else { "".into() };
        let about = [
            Some(format!("{} case", row.kind.name())),
            row.reason.as_ref().map(|it| format!("for the check {it}")),
            Some(row.spec.to_string()).filter(|it| !it.is_empty()),
            row.criterion.clone(),
            row.response.map(|it| it.as_str().to_owned()),
        ];
        let about = Vec::from_iter(about.into_iter().flatten()).join(" · ");
        let included = row.included.iter().filter(|_| is_whole);
        let included = BTreeMap::from_iter(included.map(|(name, text)| (one_line(name), text)));
        let known = row.known_failure.as_deref();
        let texts: [Cow<'_, str>; FIELDS.len()] = [
            one_line(&row.id),
            one_line(&row.engine),
            row.outcome.as_str().into(),
            Vec::from_iter(row.tags.iter().map(|tag| one_line(tag)))
                .join("\n")
                .into(),
            printable(&row.description),
            one_line(&about),
            printable(&row.evidence),
            one_line(before),
            one_line(after),
            one_line(&row.message),
            one_line(cause),
            mark(row.disputed),
            printable(known.map_or("", |it| {
                if it.is_empty() {
                    "no reason is given"
                } else {
                    it
                }
            })),
            printable(&row.note),
            mark(!is_whole),
            // The page marks the invisible characters of inputs, so that none looks like an escape.
            if is_whole { &row.input } else { "" }.into(),
            match included.is_empty() {
                true => "".into(),
                false => serde_json::json!(included).to_string().into(),
            },
            kept(&row.detail),
            kept(&row.diff),
            kept(&row.stderr),
            match row.is_problem() && row.response.is_some() {
                true => format!("{:.0} ms", row.duration_ms).into(),
                false => "".into(),
            },
        ];
        let length = texts
            .iter()
            .rposition(|text| !text.is_empty())
            .map_or(0, |last| last + 1);
        let place = |text: Cow<'_, str>| match self.texts.get_index_of(&*text) {
            Some(place) => place,
            None => self.texts.insert_full(text.into_owned()).0,
        };
        let places = texts.into_iter().take(length).map(place).collect();
        self.rows.push(places);
    }
}

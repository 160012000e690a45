//! Counts of some rows, as a bar and as links that list exactly the rows that they count.

use askama::Template;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::record::{Outcome, Row};
use base::text::one_line;

#[derive(Template)]
#[template(path = "tally.html")]
pub(super) struct Tally {
    /// The class and size of each part. Only what passed is plain green.
    bar: Vec<(&'static str, usize)>,
    /// The class, words and address of each count.
    links: Vec<(&'static str, String, String)>,
    left_out: usize,
}

impl Tally {
    pub(super) fn new(rows: &[&Row], left_out: usize, filter: &[(&str, &str)]) -> Self {
        let count = |is: &dyn Fn(&Row) -> bool| rows.iter().filter(|row| is(row)).count();
        let is_excused = |row: &Row| row.is_problem() && row.is_excused();
        let link = |more: &[(&str, &str)]| address(&[filter, more].concat());
        let (mut bar, mut links) = (Vec::new(), Vec::new());
        for outcome in Outcome::ALL {
            let (name, all) = (outcome.as_str(), count(&|row| row.outcome == outcome));
            bar.push((
                name,
                count(&|row| row.outcome == outcome && !is_excused(row)),
            ));
            if all > 0 {
                links.push((name, format!("{all} {name}"), link(&[("outcome", name)])));
            }
        }
        let excused = count(&is_excused);
        if excused > 0 {
            let only = [("outcome", "failed,cantTell"), ("status", "excused")];
            links.push((
                "excused",
                format!("{excused} of these known or disputed"),
                link(&only),
            ));
        }
        bar.insert(3, ("excused", excused));
        bar.push(("left-out", left_out));
        bar.retain(|&(_, size)| size > 0);
        Self {
            bar,
            links,
            left_out,
        }
    }
}

/// The address of a view of the list, as `cases.js` reads it.
pub(super) fn address(filter: &[(&str, &str)]) -> String {
    let pair = |(key, value): &(&str, &str)| {
        format!(
            "{key}={}",
            utf8_percent_encode(&one_line(value), NON_ALPHANUMERIC)
        )
    };
    format!("#{}", Vec::from_iter(filter.iter().map(pair)).join("&"))
}

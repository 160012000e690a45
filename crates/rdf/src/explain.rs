//! How two canonical forms differ, as quads and solutions, once their blank nodes have been matched.

use base::text::{counted, one_line};
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use model::{Difference, Differences, Explanation};
use oxrdf::Term;

use super::form::{self, Form};
use super::kind::{Kind, Part};
use super::matching::surplus;
use super::prefixes::Prefixes;
use super::{common_cause, matching};

/// Beyond this many differing terms, no row is shown as a changed form of another.
const MOST_PAIRED: usize = 100_000;
/// No more variables than this are tried as the one in which two solutions differ.
const MOST_COLUMNS: usize = 32;

/// A quad or a solution.
pub(super) type Row = Vec<(Column, Term)>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Column {
    Subject,
    Predicate,
    Object,
    Graph,
    Variable(String),
}

/// `None` if either is no canonical form, or if they differ only in how it is written.
pub(super) fn explain(
    expected: &[u8],
    found: &[u8],
    prefixes: &Prefixes,
    limit: usize,
) -> Option<Explanation> {
    let mut report = Report {
        prefixes,
        limit,
        read: quad,
        differences: Differences::new(limit),
    };
    match (Form::of(expected)?, Form::of(found)?) {
        (Form::Dataset(expected), Form::Dataset(found)) => report.bags(&expected, &found)?,
        (Form::Solutions(expected_head, expected), Form::Solutions(head, found)) => {
            if let (Some(expected_head), Some(head)) = (expected_head, head) {
                report.heads(&form::variables(expected_head)?, &form::variables(head)?);
            }
            report.read = solution;
            let ((ranks, expected), (_, found)) = (split_ranks(&expected)?, split_ranks(&found)?);
            report.bags(&expected, &found)?;
            if report.differences.count() == 0 {
                report.order(&ranks, &expected, &found)?;
            }
        }
        (Form::Boolean(expected), Form::Boolean(found)) if expected == found => {}
        (expected, found) => {
            let kind = match (&expected, &found) {
                (Form::Boolean(_), Form::Boolean(_)) => Kind::Answer,
                _ => Kind::Content,
            };
            let (expected, found) = (in_brief(&expected), in_brief(&found));
            (report.differences).add(kind, |it| it.expected(expected).found(found));
        }
    }
    report.differences.finish()
}

/// Its methods give `None` if they meet a line that cannot be read.
struct Report<'a> {
    prefixes: &'a Prefixes,
    limit: usize,
    read: fn(&str) -> Option<Row>,
    differences: Differences<Kind>,
}

impl Report<'_> {
    fn heads(&mut self, expected: &[String], found: &[String]) {
        let [expected, found] =
            [expected, found].map(|it| Vec::from_iter(it.iter().map(String::as_str)));
        let [missing, extra] = surplus(&expected, &found);
        let show = |name| format!("?{}", one_line(name));
        for name in missing {
            (self.differences).add(Kind::MissingVariable, |it| it.expected(show(name)));
        }
        for name in extra {
            (self.differences).add(Kind::ExtraVariable, |it| it.found(show(name)));
        }
    }
    fn bags(&mut self, expected: &[&str], found: &[&str]) -> Option<()> {
        // Only the lines with blank nodes change, and most lines of a large dataset have none.
        let (blank, mut found): (Vec<&str>, Vec<&str>) =
            found.iter().partition(|line| line.contains("<blank>"));
        let relabelled = matching::relabelled(expected, &blank);
        found.extend(relabelled.iter().map(String::as_str));
        let [missing, extra] = surplus(expected, &found);

        let lines = missing.iter().chain(&extra);
        let tags: usize = lines.map(|line| line.matches('<').count()).sum();
        let is_few = tags < 2 * MOST_PAIRED;
        let wanted = if is_few { usize::MAX } else { self.limit };
        let (mut old, mut new) = (self.rows(&missing, wanted)?, self.rows(&extra, wanted)?);
        let mut changed = Vec::new();
        if is_few {
            if let Some(kind) = common_cause::find(&old, &new) {
                self.differences.suspect(kind);
            }
            if old.iter().any(has_graph) && has_only_triples(&found) {
                self.differences.suspect(Kind::NamedGraphs);
            }
            changed = take_changed(&mut old, &mut new);
        }
        if found.is_empty() {
            self.differences.suspect(Kind::Empty);
        }
        for (column, old, new) in &changed {
            self.change(column, old, new);
        }

        let kind = match are_all_in(&missing, &found) {
            true => Kind::MissingRepeat,
            false => Kind::Missing,
        };
        self.unpaired(
            kind,
            missing.len() - changed.len(),
            &old,
            Difference::expected,
        );
        let kind = match are_all_in(&extra, expected) {
            true => Kind::ExtraRepeat,
            false => Kind::Extra,
        };
        self.unpaired(kind, extra.len() - changed.len(), &new, Difference::found);
        Some(())
    }

    /// Reports `count` rows that only one `side` has. The `first` of them are enough to fill the list.
    fn unpaired(
        &mut self,
        kind: Kind,
        count: usize,
        first: &[Row],
        side: fn(Difference, String) -> Difference,
    ) {
        for at in 0..count {
            self.differences.add(kind, |it| match first.get(at) {
                Some(row) => side(it, show_row(self.prefixes, row)),
                None => it,
            });
        }
    }

    fn rows(&self, lines: &[&str], most: usize) -> Option<Vec<Row>> {
        let lines = lines.iter().take(most);
        lines.map(|line| (self.read)(line)).collect()
    }

    /// Compares the order of the same solutions. Those with equal `ranks` may come in any order.
    fn order(&mut self, ranks: &[u32], expected: &[&str], found: &[&str]) -> Option<()> {
        let relabelled = matching::relabelled(expected, found);
        let mut start = 0;
        for ties in ranks.chunk_by(u32::eq) {
            let places = start..start + ties.len();
            let found = Vec::from_iter(relabelled.get(places.clone())?.iter().map(String::as_str));
            let [missing, extra] = surplus(&expected[places], &found);
            if let (Some(old), Some(new)) = (missing.first(), extra.first()) {
                let old = show_row(self.prefixes, &(self.read)(old)?);
                let new = show_row(self.prefixes, &(self.read)(new)?);
                (self.differences).add(Kind::Order, |it| it.at(start + 1).expected(old).found(new));
                break;
            }
            start += ties.len();
        }
        Some(())
    }

    fn change(&mut self, column: &Column, old: &Row, new: &Row) {
        let (was, is) = (term(old, column), term(new, column));
        let show = |term: Option<&Term>, other| match term {
            Some(term) => one_line(&self.prefixes.show(term, other)).into_owned(),
            None if *column == Column::Graph => "the default graph".to_owned(),
            None => "no binding".to_owned(),
        };
        let (part, name) = column.part_and_name();
        self.differences.add(Kind::between(part, was, is), |it| {
            it.at(format!("{name} in {}", show_row(self.prefixes, old)))
                .expected(show(was, is))
                .found(show(is, was))
        });
    }
}

impl Column {
    fn part_and_name(&self) -> (Part, String) {
        match self {
            Self::Subject => (Part::Subject, "subject".to_owned()),
            Self::Predicate => (Part::Predicate, "predicate".to_owned()),
            Self::Object => (Part::Object, "object".to_owned()),
            Self::Graph => (Part::Graph, "graph".to_owned()),
            Self::Variable(name) => (Part::Binding, format!("?{}", one_line(name))),
        }
    }
}

fn quad(line: &str) -> Option<Row> {
    use Column::{Graph, Object, Predicate, Subject};
    let columns = [Subject, Predicate, Object, Graph].into_iter();
    Some(columns.zip(form::quad(line)?).collect())
}

fn solution(line: &str) -> Option<Row> {
    let bindings = form::solution(line)?.into_iter();
    Some(Row::from_iter(
        bindings.map(|(name, term)| (Column::Variable(name), term)),
    ))
}

fn has_graph(row: &Row) -> bool {
    term(row, &Column::Graph).is_some()
}

/// A large dataset is not read just to choose a title.
fn has_only_triples(lines: &[&str]) -> bool {
    let mut quads = lines.iter().filter_map(|line| quad(line));
    (1..MOST_PAIRED).contains(&lines.len()) && !quads.any(|row| has_graph(&row))
}

fn split_ranks<'a>(lines: &[&'a str]) -> Option<(Vec<u32>, Vec<&'a str>)> {
    lines.iter().copied().map(form::split_rank).collect()
}

fn in_brief(form: &Form<'_>) -> String {
    match form {
        Form::Dataset(quads) => format!("a dataset of {}", counted(quads.len(), "quad")),
        Form::Solutions(_, rows) => counted(rows.len(), "solution"),
        Form::Boolean(answer) => format!("the answer {answer}"),
    }
}

fn show_row(prefixes: &Prefixes, row: &Row) -> String {
    let mut shown = Vec::new();
    for (column, term) in row {
        let term = prefixes.show(term, None);
        shown.push(match column {
            Column::Variable(name) => format!("?{name} = {term}"),
            _ => term,
        });
    }
    let text = match term(row, &Column::Subject) {
        Some(_) => shown.join(" "),
        None => format!("{{{}}}", shown.join(", ")),
    };
    one_line(&text).into_owned()
}

fn are_all_in(few: &[&str], many: &[&str]) -> bool {
    let mut unseen = HashSet::from_iter(few);
    for line in many {
        unseen.remove(line);
    }
    unseen.is_empty()
}

/// Takes out the pairs of rows that differ in just one column, each with that column.
fn take_changed(old: &mut Vec<Row>, new: &mut Vec<Row>) -> Vec<(Column, Row, Row)> {
    let cells = old.iter().chain(&*new).flatten();
    let mut columns = IndexSet::<Column>::from_iter(cells.map(|(column, _)| column.clone()));
    columns.sort_by_key(|column| *column != Column::Object);
    let mut changed = Vec::new();
    for column in columns.into_iter().take(MOST_COLUMNS) {
        let rest = |row: &Row| Row::from_iter(row.iter().filter(|it| it.0 != column).cloned());
        let mut waiting = HashMap::<_, Vec<_>>::default();
        for (at, row) in new.iter().enumerate().rev() {
            waiting.entry(rest(row)).or_default().push(at);
        }
        let mut left = Vec::from_iter(new.drain(..).map(Some));
        for row in std::mem::take(old) {
            let partner = waiting.get_mut(&rest(&row)).and_then(Vec::pop);
            match partner.and_then(|at| left[at].take()) {
                Some(partner) => changed.push((column.clone(), row, partner)),
                None => old.push(row),
            }
        }
        new.extend(left.into_iter().flatten());
    }
    changed
}

fn term<'a>(row: &'a Row, column: &Column) -> Option<&'a Term> {
    row.iter().find(|it| it.0 == *column).map(|it| &it.1)
}

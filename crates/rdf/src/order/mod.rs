//! Whether SPARQL allows solutions to come in an order other than the expected one.
//!
//! Two solutions are ordered by the first key for which they have different terms. If those terms
//! have no order, neither have the solutions (SPARQL 1.1 Query, 15.1).

mod keys;
mod terms;

use indexmap::IndexMap;

use self::keys::{Key, KeyValue};
pub(crate) use self::keys::{OrderBy, variables_in};
pub(crate) use self::terms::may_swap;
use crate::data::Solution;

/// Each solution that only one side has costs a pass over the result, so no more are tried.
const MOST_EXCHANGES: usize = 100;

/// Of two findings about one result, the later one holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Order {
    Allowed,
    Unknown,
    Wrong,
}

/// A solution with its value for each key.
struct Row<'a> {
    solution: &'a Solution,
    values: Vec<KeyValue>,
}

impl OrderBy<'_> {
    /// Judges another order of the expected solutions.
    pub(crate) fn judge(&self, expected: &[Solution], found: &[Solution]) -> Order {
        let keys = self.keys();
        let [expected, found] = [expected, found].map(|it| rows(it, &keys));
        match order_of(&expected, &keys) {
            // The suite sorts by a rule that the kit does not know, such as a collation.
            Order::Wrong => Order::Unknown,
            _ => order_of(&found, &keys),
        }
    }

    /// Whether `LIMIT` or `OFFSET` may have cut through solutions that have no order, so that an
    /// engine rightly gives the `extra` ones in place of the `missing` ones.
    pub(crate) fn may_exchange(
        &self,
        [expected, found]: [&[Solution]; 2],
        [missing, extra]: [&[Solution]; 2],
    ) -> bool {
        let keys = self.keys();
        let is_cut_at_end = self.limit == Some(expected.len());
        let could_be_cut_off = |left_out: &[Solution], result: &[Solution]| {
            let result = rows(result, &keys);
            let left_out = rows(&left_out[..left_out.len().min(MOST_EXCHANGES)], &keys);
            left_out.iter().all(|row| {
                let before = [row].into_iter().chain(&result);
                let after = result.iter().chain([row]);
                self.offset > 0 && order_of(before, &keys) != Order::Wrong
                    || is_cut_at_end && order_of(after, &keys) != Order::Wrong
            })
        };
        expected.len() == found.len()
            && could_be_cut_off(missing, found)
            && could_be_cut_off(extra, expected)
    }
}

fn rows<'a>(solutions: &'a [Solution], keys: &[Key<'_>]) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for solution in solutions {
        let values = keys.iter().map(|key| key.value(solution)).collect();
        rows.push(Row { solution, values });
    }
    rows
}

fn order_of<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>, keys: &[Key<'_>]) -> Order {
    let mut order = Order::Allowed;
    // The rows of a group have the same terms for all the keys so far.
    let mut groups = vec![Vec::from_iter(rows)];
    for (position, key) in keys.iter().enumerate() {
        groups.retain(|group| group.iter().any(|row| row.solution != group[0].solution));
        for group in std::mem::take(&mut groups) {
            let (mut terms, mut by_term) = (Vec::new(), IndexMap::<_, Vec<_>>::new());
            for row in group {
                match &row.values[position] {
                    KeyValue::Known(term) => {
                        terms.push(term.as_ref());
                        by_term.entry(term).or_default().push(row);
                    }
                    KeyValue::Unknown => order = order.max(Order::Unknown),
                }
            }
            if key.is_descending {
                terms.reverse();
            }
            if by_term.len() > 1 {
                order = order.max(terms::ascend(&terms));
            }
            groups.extend(by_term.into_values());
        }
    }
    order
}

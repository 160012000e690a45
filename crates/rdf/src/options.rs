//! What `[compare]` may say about RDF and SPARQL results.

use oxrdf::Term;
use serde::{Deserialize, Serialize};

use super::data::{Solution, bound};
use super::{numbers, order};
use model::Comparison;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Options {
    pub numbers_by_value: bool,
    /// The order of solutions counts.
    pub ordered: bool,
    /// Solutions tie if `ORDER BY` cannot tell their values for these variables apart…
    pub sort_keys: Vec<String>,
    /// …and if they have the same terms for these, from which further keys are computed.
    pub sort_inputs: Vec<String>,
    /// The query whose `ORDER BY` says which other orders are right.
    pub query: Option<QueryText>,
    /// A solution may come less often than expected, but at least once.
    pub lax_cardinality: bool,
    /// An expected graph may describe a query's result.
    pub result_set: bool,
    /// A graph is a SHACL validation report, of which only a part counts.
    pub shacl_report: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QueryText {
    pub text: String,
    pub base: String,
}

impl Options {
    pub(crate) fn to_comparison(&self) -> Comparison {
        let mut comparison = Comparison::of(self);
        comparison.mark_as_copied("query");
        comparison
    }

    /// Whether two solutions are sure to be right in either order.
    pub(super) fn is_tie(&self, a: &Solution, b: &Solution) -> bool {
        let sorts_alike = |name: &String| match (bound(a, name), bound(b, name)) {
            // SPARQL gives blank nodes no order among themselves.
            (Some(Term::BlankNode(_)), Some(Term::BlankNode(_))) => true,
            // The same digits may be two numbers: as a float, 0.1 is greater than as a double.
            (Some(a), Some(b)) => a == b || numbers::are_equal(a, b) && order::may_swap(a, b),
            (a, b) => a == b,
        };
        let has_keys = self.sort_keys.len() + self.sort_inputs.len() > 0;
        a == b
            || has_keys
                && self.sort_keys.iter().all(sorts_alike)
                && (self.sort_inputs.iter()).all(|name| bound(a, name) == bound(b, name))
    }
}

//! Clauses 7.12 and 7.13: constraints that only permit a reification are alternatives.

use std::sync::Arc;

use canon::Topic;
use foldhash::HashMap;

use crate::tmcl::schema::{Constraint, Parameters};

/// For each constraint, the types of which it wants one at the other end of a reification. Of the
/// alternatives on one type the first speaks for all, so that a breach is reported once.
pub(super) fn expected_types<'m>(constraints: &[Constraint<'m>]) -> Vec<Option<Arc<[Topic<'m>]>>> {
    let ends = |constraint: &Constraint<'m>| match constraint.kind {
        _ if !constraint.cardinality.allows(1) => None,
        Parameters::Reifier { statement, reifier } => Some(((constraint.rule, statement), reifier)),
        Parameters::TopicReifies { topic, statement } => {
            Some(((constraint.rule, topic), statement?))
        }
        _ => None,
    };
    let mut permitted = HashMap::<_, Vec<_>>::default();
    for (constrained, other) in constraints.iter().filter_map(ends) {
        permitted.entry(constrained).or_default().push(other);
    }
    let expected = |constraint| {
        let (constrained, other) = ends(constraint)?;
        match constraint.cardinality.allows(0) {
            true => permitted.remove(&constrained).map(Arc::from),
            false => Some(Arc::from([other])),
        }
    };
    constraints.iter().map(expected).collect()
}

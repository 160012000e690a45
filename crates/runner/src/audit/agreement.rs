//! Whether a claim admits all that the audit's own assessment finds.

use std::mem::discriminant;

use indexmap::IndexSet;

use crate::assessment::{Assessment, Limit, Qualification};
use crate::record::Problem;

/// A sentence for each qualification that the audit has found and the claim lacks. They are
/// compared for each engine and suite, since what is admitted of one suite says nothing of another.
pub(super) fn omissions(claim: &Assessment<'_>, audit: &Assessment<'_>) -> Vec<String> {
    let mut omissions = IndexSet::new();
    // The audit's record is a corrected copy of the claim, so both have the same verdicts in turn.
    for (claimed, found) in claim.verdicts().zip(audit.verdicts()) {
        for qualification in &found.qualifications {
            let mut admissions = claimed.qualifications.iter();
            if is_count_of_rows(qualification) || admissions.any(|it| admits(it, qualification)) {
                continue;
            }
            for sentence in qualification.sentences() {
                omissions.insert(format!(
                    "the claim for {} does not say that {sentence}",
                    claimed.engine.name
                ));
            }
        }
    }
    Vec::from_iter(omissions)
}

/// The rows are compared one by one, which says more than their counts would.
fn is_count_of_rows(qualification: &Qualification) -> bool {
    matches!(
        qualification,
        Qualification::Failures(_)
            | Qualification::KnownFailures(_)
            | Qualification::Disputed(_)
            | Qualification::CantTell(_)
            | Qualification::Untested(_)
            | Qualification::WhyUntested { .. }
            | Qualification::LeftOut { .. }
            | Qualification::DuplicatesRemoved(_)
    )
}

fn admits(claimed: &Qualification, found: &Qualification) -> bool {
    use Qualification::{Error, Flaky, InIdOrder, NotRun};
    match (claimed, found) {
        (Flaky(claimed), Flaky(found)) => claimed >= found,
        (NotRun(claimed), NotRun(found)) => claimed.len() >= found.len(),
        // An engine need not word an error in the same way twice.
        (Error(claimed), Error(found)) => {
            let is_untyped = |problem| matches!(problem, &Problem::Untyped { .. });
            is_untyped(&claimed.problem)
                || is_untyped(&found.problem)
                || discriminant(&claimed.problem) == discriminant(&found.problem)
        }
        // Such a run conforms to nothing, so it has no verdict that these would lessen.
        (InIdOrder, NotRun(_) | Qualification::Limit { .. }) => true,
        (
            Qualification::Limit {
                suite,
                limit: Limit::PartUnknown(_),
            },
            Qualification::Limit {
                suite: other,
                limit: Limit::Part(_) | Limit::UsersOptions(_),
            },
        ) => suite == other,
        _ => claimed == found,
    }
}

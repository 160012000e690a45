//! What the verdict on a request case takes from HTTP: the statuses, and the body of a refusal.

use model::{Exchange, RefusedStep, Rejection, Response};
use suite::{RequestCase, Validity};

use super::{Failure, Rules, Verdict};
use crate::record::Outcome;

/// Reviews the verdict that the response alone has earned.
pub(super) fn review(
    rules: &Rules<'_>,
    response: &Response,
    exchange: &Exchange,
    verdict: Verdict,
) -> Verdict {
    let status = exchange.status;
    let verdict = match response {
        Response::Rejected(rejection) => on_refusal(rules, rejection, exchange),
        // A baseline holds the status, and shows what the earlier requests did.
        _ if !rules.results.is_empty() => return verdict,
        _ if verdict.outcome == Outcome::Passed && !(200..300).contains(&status) => {
            let text = format!("answered with status {status}, which is not acceptance");
            Verdict::failed(Failure::Unusable, &text)
        }
        _ => verdict,
    };
    match exchange.refused_step {
        Some(RefusedStep { number, status }) if verdict.outcome == Outcome::Passed => {
            let text = format!(
                "answered request {number} with status {status}; every request before the last must succeed"
            );
            Verdict::failed(Failure::WronglyRejected, &text)
        }
        _ => verdict,
    }
}

fn on_refusal(rules: &Rules<'_>, rejection: &Rejection, exchange: &Exchange) -> Verdict {
    let wanted = rules.request.filter(|_| rules.validity != Validity::Accept);
    match wanted.and_then(|wanted| mismatch(wanted, exchange)) {
        Some(cause) => Verdict::quoting(Failure::WrongCheck, &cause, &rejection.message),
        None => rules.on_rejection(rejection, Some(exchange.status)),
    }
}

/// How a refusal is not the one that the case asks for, if it is not.
fn mismatch(wanted: &RequestCase, found: &Exchange) -> Option<String> {
    if let Some(status) = wanted.status.filter(|&status| status != found.status) {
        return Some(format!(
            "rejected with status {} instead of {status}",
            found.status
        ));
    }
    let mut members = wanted.error_members.iter();
    let missing = members.find(|name| !found.members.contains(name))?;
    Some(format!("rejected with a body that lacks `{missing}`"))
}

//! Where SPARQL leaves an engine a choice, an answer that it allows counts as the expected one.

use std::borrow::Cow;

use anyhow::{Context, Result, bail};
use model::CannotTell;

use crate::data::{Data, Solution};
use crate::form::{self, Form};
use crate::options::Options;
use crate::order::{Order, OrderBy};
use crate::{matching, sparql};

const UNKNOWN_ORDER: &str = "the solutions come in another order than expected, and the result does not show whether ORDER BY allows it";
const UNKNOWN_CUT: &str =
    "the solutions differ only where LIMIT or OFFSET may have cut through a tie";

/// The bytes to compare with `expected`. Both are canonical forms.
pub(super) fn fit<'a>(
    found: Cow<'a, [u8]>,
    expected: &[u8],
    options: &Options,
) -> Result<Cow<'a, [u8]>> {
    let found = form::in_version_of(expected, &found).map_or(found, Cow::Owned);
    let has_choice = options.lax_cardinality || options.query.is_some();
    if has_choice && *found != *expected && is_allowed(expected, &found, options)? {
        return Ok(expected.to_vec().into());
    }
    Ok(found)
}

fn is_allowed(expected: &[u8], found: &[u8], options: &Options) -> Result<bool> {
    let (Some(Form::Solutions(expected_head, expected)), Some(Form::Solutions(head, found))) =
        (Form::of(expected), Form::of(found))
    else {
        return Ok(false);
    };
    if head != expected_head {
        return Ok(false);
    }
    if options.lax_cardinality && matching::is_reduced(&expected, &found) {
        return Ok(true);
    }
    let Some(query) = &options.query else {
        return Ok(false);
    };
    sparql::with_query(query, |query| match OrderBy::of(query) {
        Some(order_by) => is_allowed_order(&order_by, &expected, &found, options),
        None => Ok(false),
    })?
}

fn is_allowed_order(
    order_by: &OrderBy<'_>,
    expected: &[&str],
    found: &[&str],
    options: &Options,
) -> Result<bool> {
    let (expected, found) = (without_ranks(expected)?, without_ranks(found)?);
    let (expected_rows, found_rows) = (solutions(&expected)?, solutions(&found)?);
    if are_same_bag(&expected_rows, &found_rows, options)? {
        return match order_by.judge(&expected_rows, &found_rows) {
            Order::Allowed => Ok(true),
            Order::Unknown => bail!(CannotTell(UNKNOWN_ORDER.to_owned())),
            Order::Wrong => Ok(false),
        };
    }
    let found = matching::relabelled(&expected, &found);
    let found = Vec::from_iter(found.iter().map(String::as_str));
    let [missing, extra] = matching::surplus(&expected, &found);
    if order_by.may_exchange(
        [&expected_rows, &solutions(&found)?],
        [&solutions(&missing)?, &solutions(&extra)?],
    ) {
        bail!(CannotTell(UNKNOWN_CUT.to_owned()));
    }
    Ok(false)
}

fn are_same_bag(expected: &[Solution], found: &[Solution], options: &Options) -> Result<bool> {
    let unordered = |rows: &[Solution]| -> Result<Vec<u8>> {
        let data = Data::Solutions {
            variables: None,
            rows: rows.to_vec(),
        };
        Ok(data.canonicalize(&Options::default())?.to_bytes())
    };
    let (expected, found) = (unordered(expected)?, unordered(found)?);
    let lax = Options {
        lax_cardinality: options.lax_cardinality,
        ..Options::default()
    };
    Ok(expected == found || is_allowed(&expected, &found, &lax)?)
}

fn without_ranks<'a>(lines: &[&'a str]) -> Result<Vec<&'a str>> {
    let bindings = lines.iter().map(|line| Some(form::split_rank(line)?.1));
    bindings.collect::<Option<_>>().context(form::NOT_A_FORM)
}

fn solutions(bindings: &[&str]) -> Result<Vec<Solution>> {
    let solutions = bindings.iter().map(|it| form::solution(it));
    solutions.collect::<Option<_>>().context(form::NOT_A_FORM)
}

//! What the tests of values share.

mod comparing;
mod explaining;
mod properties;
mod reading;
mod toml_output;

use super::*;

fn read(json: &str) -> Value<'static> {
    read_json(json.as_bytes(), "test.json")
        .unwrap()
        .into_owned()
}

fn projection_of(
    part: &str,
    unordered: &[&str],
    normalize: bool,
) -> Result<Projection, Incomparable> {
    let unordered = unordered.iter().map(|it| it.to_string()).collect();
    Projection::new(Options {
        part: part.to_owned(),
        unordered,
        normalize,
        ..Options::default()
    })
}

/// The canonical form of an engine's JSON under the `[compare]` table `options`.
fn form(options: &str, json: &str, http_status: Option<u16>, expected: Option<&[u8]>) -> Vec<u8> {
    let (model, output): (&dyn Model, _) = match http_status {
        Some(status) => (&HttpAnswers, HttpAnswers::output(status, json.as_bytes())),
        None => (&Values, Output::new(json.into(), JSON)),
    };
    model
        .canonicalize(&output, &toml::from_str(options).unwrap(), expected)
        .unwrap()
        .bytes
        .into_owned()
}

fn matches(options: &str, expected: &str, found: &str) -> bool {
    let expected = form(options, expected, None, None);
    Values
        .check_canonical(&expected, Some(&toml::from_str(options).unwrap()))
        .unwrap();
    form(options, found, None, Some(&expected)) == expected
}

fn compared(part: &str, unordered: &[&str], json: &str) -> Result<Value<'static>, Incomparable> {
    projection_of(part, unordered, false)?.apply(read(json))
}

fn explain(expected: &[u8], found: &[u8]) -> Option<Vec<String>> {
    Some(lines(Values.explain(expected, found, &[])?))
}

fn differences(expected: &Value<'_>, found: &Value<'_>) -> Vec<String> {
    let explanation = explain::differences(expected, found, LISTED).finish();
    explanation.map(lines).unwrap_or_default()
}

fn lines(explanation: Explanation) -> Vec<String> {
    explanation.detail().lines().map(str::to_owned).collect()
}

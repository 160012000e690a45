//! `POST /documents`: what each engine makes of a document, beside the reference engine.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{Content, Draft};
use super::queue::Work;
use super::{Refusal, Shared, blocking, inclusion, parse};
use base::Cancel;
use base::text::{clipped, printable};
use model::{Answer, CHECKS_OF_READING, Question, Response};
use runner::engine::{Config, Transport};
use runner::record::Outcome;
use runner::run::{self, Plan, Redaction, Rules};
use suite::{Suite, Validity};

const MOST_SHOWN: usize = 256 << 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    /// The suite whose syntax and way of comparing apply.
    suite: String,
    /// The case of which this is an edited copy.
    test: Option<String>,
    /// The first input. Either this or `inputs` is given.
    text: Option<String>,
    inputs: Option<Vec<Content>>,
}

pub(super) async fn read(State(bench): Shared, body: Bytes) -> Result<Json<Value>, Refusal> {
    let document: Document = parse(&body)?;
    let contents = match (document.text, document.inputs) {
        (Some(text), None) => vec![text.into_bytes()],
        (None, Some(inputs)) => inputs.into_iter().map(Content::into_bytes).collect(),
        _ => return Err(Refusal::bad("give either `text` or `inputs`")),
    };
    let (ticket, turn) = bench.queue.wait(Work::Document).await?;
    let cancel = ticket.cancel.clone();
    blocking(move || {
        let plan = (bench.plan)()?;
        let mut draft = Draft::of(&plan, &document.suite, document.test.as_deref())?;
        draft.fill(contents)?;
        let readings = readings(&plan, &draft, &cancel)?;
        drop(turn);
        Ok(Json(json!({"readings": readings})))
    })
    .await
}

fn readings(plan: &Plan, draft: &Draft<'_>, cancel: &Cancel) -> Result<Vec<Value>, Refusal> {
    let (suite, question) = (draft.suite, draft.question());
    let is_endpoint = |config: &Config| config.description().transport == Transport::Sparql;
    let has_endpoint = plan.engines.iter().any(is_endpoint);
    let objection = inclusion::objection(question.syntax, draft.files(), has_endpoint);
    if let Some(why) = objection.or_else(|| question.defect()) {
        return Err(Refusal::bad(printable(&why).into_owned()));
    }
    let comparison = &draft.case.expect.comparison;
    let mut rules = Rules::against_reference(suite.manifest.model, comparison);
    rules.input = question.content;

    let reference = Config::reference(plan.kit.root.models());
    let (first, redaction) = ask(&reference, suite, &question, cancel);
    let canonical = result(&rules, &first);
    let mut readings = vec![reading(&reference, &first, &redaction, &rules, false)];
    let is_judged = match (&first.response, &canonical) {
        (Response::Accepted(_), _) if question.ignores_output => true,
        (Response::Accepted(_), Some(bytes)) => {
            rules.results.push(bytes);
            true
        }
        (Response::Rejected(rejection), _) => {
            rules.validity = Validity::Reject;
            // Only a check that is an answer of its own has to be the same.
            rules.check = rejection
                .check
                .as_deref()
                .filter(|name| !CHECKS_OF_READING.contains(name));
            true
        }
        _ => false,
    };
    for config in &plan.engines {
        if config.description().transport != Transport::InProcess {
            let (answer, redaction) = ask(config, suite, &question, cancel);
            readings.push(reading(config, &answer, &redaction, &rules, is_judged));
        }
    }
    Ok(readings)
}

fn ask(
    config: &Config,
    suite: &Suite,
    question: &Question<'_>,
    cancel: &Cancel,
) -> (Answer, Redaction) {
    let mut engine = run::start_or_stand_in(config, cancel);
    let mut answer = match run::declines(&*engine, suite) {
        Some(message) => Response::Unsupported { message }.into(),
        None => engine.ask(question),
    };
    if let Err(error) = engine.stop() {
        answer.stderr += &format!("\n{error}");
    }
    (answer, engine.redaction())
}

/// The canonical form of what an engine gave, if it has one.
fn result(rules: &Rules<'_>, answer: &Answer) -> Option<Vec<u8>> {
    let Response::Accepted(output) = &answer.response else {
        return None;
    };
    let canonical = rules.model.canonicalize(output, rules.comparison, None);
    Some(canonical.ok()?.bytes.into_owned())
}

/// An answer that is not judged is only shown.
fn reading(
    config: &Config,
    answer: &Answer,
    redaction: &Redaction,
    rules: &Rules<'_>,
    is_judged: bool,
) -> Value {
    let mut verdict = rules.verdict(answer);
    let response = run::kind_of(&answer.response).map_or("interrupted", |it| it.as_str());
    let outcome = if is_judged {
        verdict.outcome
    } else {
        Outcome::Untested
    };
    let agreement = match outcome {
        Outcome::Passed => ", and agrees with the reference engine",
        Outcome::Failed => ", and differs from the reference engine",
        _ => "",
    };
    if let Response::Rejected(rejection) = &answer.response {
        (verdict.message, verdict.detail) = (rejection.message.clone(), String::new());
    }
    let output = match &answer.response {
        Response::Accepted(output) => result(rules, answer).unwrap_or_else(|| output.bytes.clone()),
        _ => Vec::new(),
    };
    let shown = |text: &str| printable(&redaction.text(&clipped(text, MOST_SHOWN))).into_owned();
    json!({
        "engine": shown(config.name()),
        "response": response,
        "outcome": outcome,
        "words": format!("{response}{agreement}"),
        "message": shown(&verdict.message),
        "detail": shown(&verdict.detail),
        "diff": shown(&verdict.diff),
        "output": shown(&String::from_utf8_lossy(&output)),
        "stderr": shown(&answer.stderr),
    })
}

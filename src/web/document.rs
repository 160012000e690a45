//! `POST /documents`: what each engine makes of a document, beside the reference engine.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::cases::offered;
use super::{Refusal, Shared, blocking, inclusion, parse};
use base::Cancel;
use base::text::{clipped, printable};
use model::{Answer, CHECKS_OF_READING, Given, NamedInput, Question, Response};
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
    text: String,
}

pub(super) async fn read(State(bench): Shared, body: Bytes) -> Result<Json<Value>, Refusal> {
    let document: Document = parse(&body)?;
    let (ticket, turn) = bench.queue.wait().await?;
    let cancel = ticket.cancel.clone();
    blocking(move || {
        let readings = readings(&(bench.plan)()?, &document, &cancel)?;
        drop(turn);
        Ok(Json(json!({"readings": readings})))
    })
    .await
}

fn readings(plan: &Plan, document: &Document, cancel: &Cancel) -> Result<Vec<Value>, Refusal> {
    let mut cases = offered(plan)?;
    cases.retain(|(suite, _)| suite.id == document.suite);
    if cases.is_empty() {
        return Err(Refusal::missing("suite", &document.suite));
    }
    // The document stands in for the input of a case that needs nothing else.
    cases.retain(|(suite, case)| {
        !suite.manifest.sends_requests && case.inputs.len() < 2 && case.fixture.is_none()
    });
    let (suite, case) = (cases
        .into_iter()
        .min_by_key(|(_, case)| case.expect.allowed().is_empty()))
    .ok_or_else(|| {
        Refusal::bad(format!(
            "a case of {} is more than one document",
            document.suite
        ))
    })?;
    if let Some(words) = inclusion::find(&suite.manifest.syntax, &document.text) {
        let why = format!(
            "a pasted document can include no file and must be UTF-8, so `{}` is refused",
            printable(words)
        );
        return Err(Refusal::bad(why));
    }

    let content = document.text.as_bytes();
    let name = format!(
        "document.{}",
        case.file_name().rsplit('.').next().unwrap_or_default()
    );
    let inputs = case.named_inputs().iter().map(|input| NamedInput {
        name: input.name.clone().unwrap_or_default(),
        base: input.base.clone(),
        content: Given::File(name.clone(), content.to_vec().into()),
    });
    let question = Question {
        name: &name,
        neighbours: Arc::new(()),
        inputs: &Vec::from_iter(inputs),
        ..suite.question(case, content)
    };
    if let Some(why) = question.defect() {
        return Err(Refusal::bad(printable(&why).into_owned()));
    }
    let mut rules = Rules::against_reference(suite.manifest.model, &case.expect.comparison);
    rules.input = content;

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

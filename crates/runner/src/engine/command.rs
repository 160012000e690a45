//! The command transport: a process per case, which answers by its exit status.

use std::process::ExitStatus;
use std::sync::Arc;

use indexmap::IndexMap;

use super::Unavailable;
use super::context::Context;
use super::external::Connection;
use super::process::{self, Ending, Process};
use super::staging::Stage;
use super::template::Template;
use super::wire::Refusal;
use model::{Answer, Question, Rejection, Response};

const REJECTED: i32 = 65;
const UNSUPPORTED: i32 = 69;
/// What shells and `env` exit with when they cannot run the program behind them.
const CANNOT_EXECUTE: [i32; 2] = [126, 127];

struct PerCase(Arc<Context>);

pub(super) fn connect(context: Arc<Context>) -> Box<dyn Connection> {
    Box::new(PerCase(context))
}

impl Connection for PerCase {
    fn ask(&self, question: &Question<'_>) -> Result<Answer, Unavailable> {
        let Self(context) = self;
        let config = &context.config;
        let stage = context.stage(question)?;
        let command = config.command.as_ref().expect("this transport has one");
        let index = match command.uses("{inputs}") {
            true => stage.write_index()?,
            false => String::new(),
        };
        let named = named_placeholders(command, &stage)?;
        let mut values = vec![
            ("{}", stage.path()),
            ("{base}", stage.base()),
            ("{syntax}", question.syntax),
            ("{inputs}", &index),
        ];
        for (placeholder, path) in &named {
            values.push((placeholder, path));
        }
        let input = if command.uses("{}") {
            &[]
        } else {
            question.content
        };

        let mut process = Process::spawn(context.engine_command(&values))?;
        let ending = process.finish(input, config.max_output, context.case_deadline());
        let stderr = stage.hide_in(&process.kill_and_take_log());
        let response = match ending {
            Ending::Exited { status, output } => {
                self.interpret(status, output, &stderr, question, &stage)?
            }
            Ending::TooLong => context.too_long(),
            Ending::Stopped(stopped) => stopped.into(),
        };
        Ok(Answer {
            response: stage.hide_in_response(response),
            stderr,
            exchange: None,
        })
    }
}

impl PerCase {
    fn interpret(
        &self,
        status: ExitStatus,
        stdout: Vec<u8>,
        stderr: &str,
        question: &Question<'_>,
        stage: &Stage,
    ) -> Result<Response, Unavailable> {
        let config = &self.0.config;
        let how = format!("the command {}", process::describe(status));
        let Some(code) = status.code() else {
            return Ok(Response::crashed(how));
        };
        let declared = config.reject_statuses.get(&code);
        Ok(match code {
            0 => question.accepted(stdout, config.emits(), stage.base()),
            _ if code == REJECTED || declared.is_some() => {
                let mut rejection = Refusal::parse(&stdout).map_or_else(
                    || Rejection {
                        message: first_line(stderr).unwrap_or(how),
                        ..Rejection::default()
                    },
                    Rejection::from,
                );
                rejection.check = declared.cloned().flatten().or(rejection.check);
                Response::Rejected(rejection)
            }
            UNSUPPORTED => Response::Unsupported {
                message: format!("the engine does not support the syntax {}", question.syntax),
            },
            _ if CANNOT_EXECUTE.contains(&code) => {
                let cause = format!("the adapter cannot start: {how}");
                return Err(Unavailable::with_log(cause, stderr));
            }
            _ => Response::Crashed {
                message: how,
                exit_status: Some(code),
            },
        })
    }
}

/// The path for each `{input:NAME}`. It is an error if the command wants one that the case lacks.
fn named_placeholders<'a>(
    command: &Template,
    stage: &'a Stage,
) -> Result<IndexMap<String, &'a str>, Unavailable> {
    let mut paths = IndexMap::new();
    for input in stage.inputs() {
        let placeholder = format!("{{input:{}}}", input.name);
        paths.entry(placeholder).or_insert(input.path.as_str());
    }
    if let Some(unknown) = command.named_inputs().find(|it| !paths.contains_key(*it)) {
        let known = Vec::from_iter(paths.into_keys()).join(", ");
        return Err(Unavailable(format!(
            "the command has {unknown}, but the case has only {known}"
        )));
    }
    Ok(paths)
}

fn first_line(text: &str) -> Option<String> {
    text.lines()
        .map(str::trim)
        .find(|line| !line.is_empty())
        .map(str::to_owned)
}

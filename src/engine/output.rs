//! What an engine printed for an input that it accepted.

use canon::Locator;

use super::{Emits, Output, Question, Response, Task, reference};
use crate::syntax::{Reader, Syntax};

/// `base` is the locator under which the engine read the input.
pub(crate) fn accept(
    bytes: Vec<u8>,
    emits: Emits,
    question: &Question<'_>,
    base: &str,
) -> Response {
    let from_dump = |bytes, syntax| reference::catch_panic(|| canonicalize(bytes, syntax, base));
    match (question.task, emits) {
        (Task::Tmcl, _) => Response::Accepted(Output::Canonical(Vec::new())),
        (_, Emits::Cxtm) => Response::Accepted(Output::Canonical(bytes)),
        (Task::Value, Emits::Json) => Response::Accepted(Output::Json {
            json: bytes,
            http_status: None,
        }),
        (Task::TopicMap, Emits::Jtm) => from_dump(bytes, Syntax::Jtm),
        (Task::TopicMap, Emits::Xtm) => from_dump(bytes, Syntax::Xtm21),
        (Task::TopicMap, Emits::Json) => Response::nonsense(
            "the engine emits json, but this suite compares topic maps; for JTM say that it emits jtm",
        ),
        (_, Emits::Json | Emits::Jtm | Emits::Xtm) => Response::nonsense(format!(
            "the engine emits {}, but this suite compares values; say that it emits json",
            emits.name()
        )),
    }
}

pub(super) fn too_long(limit: usize) -> Response {
    Response::nonsense(format!(
        "the output is longer than {} MiB (`max-output-mib` in an engine file raises the limit)",
        limit >> 20
    ))
}

fn canonicalize(dump: Vec<u8>, syntax: Syntax, base: &str) -> Response {
    let base = match Locator::for_document(base) {
        Ok(base) => base,
        Err(error) => return Response::nonsense(format!("the engine's base is no IRI: {error}")),
    };
    match Reader::new()
        .named("the dump")
        .read_dump(dump, &base, syntax)
    {
        Ok(parsed) => Response::Accepted(Output::FromDump {
            duplicates_removed: parsed.map.duplicates_removed() > 0,
            canonical: parsed.map.canonicalize(&base).to_bytes(),
        }),
        Err(error) => Response::nonsense(format!(
            "the engine accepted the input, but its {} dump is not a merged, valid map: {error}",
            syntax.extension().to_uppercase()
        )),
    }
}

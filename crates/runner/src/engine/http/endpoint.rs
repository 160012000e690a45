//! A SPARQL endpoint as the engine. Each case replaces the store's content, so the store must be
//! empty at the start, and is left empty.

use std::sync::{Arc, Mutex};

use base::lock;
use http::{Request, header};
use model::store::{Operation, Requests, Store};
use model::{Answer, Output, Question, Rejection, Response};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use serde::Deserialize;

use super::answered;
use super::client::{Client, Failure, Reply};
use crate::engine::context::Context;
use crate::engine::deadline::Deadline;
use crate::engine::external::Connection;
use crate::engine::{Description, Unavailable};

const RESULTS_JSON: &str = "application/sparql-results+json";

const EVERY_QUAD: &str = "{ { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }";
const IN_DEFAULT_GRAPH: &str = "<urn:cxtm:probe> <urn:cxtm:probe> 1 .";
const IN_NAMED_GRAPH: &str = "<urn:cxtm:probe> <urn:cxtm:probe> 2 .";

/// What the protocol answers to a text that is not in the grammar.
const MALFORMED: u16 = 400;
/// What it answers to one that could not be run.
const FAILED: u16 = 500;

struct Endpoint {
    context: Arc<Context>,
    store: &'static dyn Store,
    queries: Client,
    updates: Client,
    /// Whether the default graph shows the triples of the named graphs as well.
    has_union_default_graph: bool,
    /// Whether a case has been sent, so that the store may hold its data. A case holds the lock,
    /// since it needs the store to itself.
    is_used: Mutex<bool>,
}

pub(in crate::engine) fn connect(
    context: Arc<Context>,
    description: &mut Description,
) -> Result<Box<dyn Connection>, Unavailable> {
    let config = &context.config;
    let Some((model, store)) = config.models.store() else {
        return Err(Unavailable("this cxtm was built without RDF".to_owned()));
    };
    let url = config.url.as_deref().expect("an endpoint has a URL");
    let patience = config.timeout.max(config.start_timeout);
    let patience = patience.saturating_add(super::server::EXIT_GRACE);
    let mut endpoint = Endpoint {
        store,
        queries: Client::new(url, config, patience)?,
        updates: Client::new(
            config.update_url.as_deref().unwrap_or(url),
            config,
            patience,
        )?,
        has_union_default_graph: false,
        is_used: Mutex::new(false),
        context: Arc::clone(&context),
    };
    endpoint.has_union_default_graph = endpoint.probe()?;
    description.emits = model.formats()[0].name;
    let all = store.syntaxes().iter().map(|&it| it.to_owned());
    let is_wanted = |it: &String| config.syntaxes.as_ref().is_none_or(|own| own.contains(it));
    description.syntaxes = Some(all.filter(is_wanted).collect());
    Ok(Box::new(endpoint))
}

impl Connection for Endpoint {
    fn ask(&self, question: &Question<'_>) -> Result<Answer, Unavailable> {
        let requests = match self.store.requests(question) {
            Ok(requests) => requests,
            Err(response) => return Ok(response.into()),
        };
        if requests.needs_graphs_apart && self.has_union_default_graph {
            let message = "the store's default graph shows its named graphs too, and the case needs them apart".to_owned();
            return Ok(Response::Unsupported { message }.into());
        }
        let mut is_used = lock(&self.is_used);
        // An update that timed out may still be running, and would change this case's data.
        self.updates
            .wait_for_abandoned(self.context.start_deadline());
        // Any further update would take the place of the one that `close` must wait for.
        if self.context.cancel.is_requested() {
            return Ok(Response::Interrupted.into());
        }
        let deadline = self.context.start_deadline();
        if std::mem::replace(&mut *is_used, true) {
            self.empty(deadline)?;
        }
        if let Some(loading) = &requests.loading {
            self.update("load the case's data", loading, deadline)?;
        }
        let response = match self.respond(question, &requests) {
            Ok(response) => response,
            Err(Failure::Broken(cause)) => Response::crashed(format!("no answer came: {cause}")),
            Err(Failure::TooLong) => self.context.too_long(),
            Err(Failure::Stopped(stopped)) => stopped.into(),
            Err(failure) => return Err(cannot("answer", &failure.describe())),
        };
        Ok(response.into())
    }

    fn close(&self) -> Result<(), Unavailable> {
        if !std::mem::take(&mut *lock(&self.is_used)) {
            return Ok(());
        }
        // These deadlines ignore an interruption, since the next run would refuse what is left.
        let deadline = || Deadline::after(self.context.config.start_timeout);
        self.updates.wait_for_abandoned(deadline());
        self.empty(deadline())
    }
}

impl Endpoint {
    /// Makes sure that there is nothing to lose, and says whether the default graph is a union.
    ///
    /// Only the query endpoint can show that the store is empty. So two triples are added and
    /// looked for, lest the updates go to another store, or to graphs that queries do not see.
    fn probe(&self) -> Result<bool, Unavailable> {
        let deadline = Deadline::after(self.context.config.start_timeout);
        if self.holds(EVERY_QUAD, deadline)? {
            return Err(Unavailable(
                "the store is not empty, and every case would replace its content; give an endpoint whose store is empty".to_owned(),
            ));
        }
        let both =
            format!("{{ {IN_DEFAULT_GRAPH} GRAPH <urn:cxtm:probe> {{ {IN_NAMED_GRAPH} }} }}");
        let aim = "take an update (is there another address for --update-endpoint?)";
        self.update(aim, &format!("INSERT DATA {both}"), deadline)?;
        let is_seen = self.holds(&both, deadline);
        let is_union = self.holds(&format!("{{ {IN_NAMED_GRAPH} }}"), deadline);
        let removal = format!("DELETE DATA {both} ; DROP SILENT GRAPH <urn:cxtm:probe>");
        self.update("delete two triples", &removal, deadline)?;
        if !is_seen? {
            return Err(Unavailable(
                "queries do not see what an update has added, so the two endpoints do not seem to have one store".to_owned(),
            ));
        }
        is_union
    }

    fn empty(&self, deadline: Deadline<'_>) -> Result<(), Unavailable> {
        self.update("be emptied", "DROP SILENT ALL", deadline)?;
        match self.holds(EVERY_QUAD, deadline)? {
            true => Err(cannot("be emptied", "triples are left after DROP ALL")),
            false => Ok(()),
        }
    }

    fn respond(&self, question: &Question<'_>, requests: &Requests) -> Result<Response, Failure> {
        let deadline = self.context.case_deadline();
        let accept = accept_header(question, requests);
        let reply = self.send(requests.operation, &requests.text, &accept, deadline)?;
        let accepted = || Response::Accepted(Output::canonical(Vec::new()));
        Ok(match reply.status {
            200..300 if question.ignores_output => accepted(),
            FAILED if requests.is_syntax_test && self.was_parsed(requests, deadline)? => accepted(),
            200..300 if requests.operation == Operation::Query => result(question, requests, reply),
            200..300 => self.content(question, deadline)?,
            MALFORMED => Response::Rejected(Rejection {
                message: answered(&reply),
                check: None,
            }),
            500.. => Response::crashed(answered(&reply)),
            _ => Response::nonsense(answered(&reply)),
        })
    }

    /// Whether a text that failed had been parsed first, as one with an unknown function may have.
    /// If so, the store gets as far as stray brackets after it, and calls those malformed.
    fn was_parsed(&self, requests: &Requests, deadline: Deadline<'_>) -> Result<bool, Failure> {
        let spoiled = [&requests.text[..], b"\n) }"].concat();
        let reply = self.send(requests.operation, &spoiled, "*/*", deadline)?;
        Ok(reply.status == MALFORMED)
    }

    /// All that the store holds, as the result of an update.
    fn content(
        &self,
        question: &Question<'_>,
        deadline: Deadline<'_>,
    ) -> Result<Response, Failure> {
        let query = format!("SELECT ?s ?p ?o ?g {EVERY_QUAD}");
        let reply = self.send(Operation::Query, query.as_bytes(), RESULTS_JSON, deadline)?;
        let content = match reply.status {
            200 => self.store.content(&reply.body),
            _ => Err(anyhow::anyhow!(answered(&reply))),
        };
        Ok(match content {
            Ok(content) => question.accepted(content, question.model.formats()[0].name, ""),
            Err(error) => {
                Response::nonsense(format!("the store's content cannot be read: {error}"))
            }
        })
    }

    /// Whether a graph pattern has a solution.
    fn holds(&self, pattern: &str, deadline: Deadline<'_>) -> Result<bool, Unavailable> {
        #[derive(Deserialize)]
        struct Answer {
            boolean: bool,
        }
        let (aim, query) = ("answer a query", format!("ASK {pattern}"));
        let reply = self.send(Operation::Query, query.as_bytes(), RESULTS_JSON, deadline);
        let reply = reply.map_err(|failure| cannot(aim, &failure.describe()))?;
        match serde_json::from_slice::<Answer>(&reply.body) {
            Ok(answer) if reply.status == 200 => Ok(answer.boolean),
            _ => Err(cannot(aim, &refusal(&reply))),
        }
    }

    /// Sends an update of the kit's own. `aim` says what the store cannot do if it fails.
    fn update(&self, aim: &str, text: &str, deadline: Deadline<'_>) -> Result<(), Unavailable> {
        match self.send(Operation::Update, text.as_bytes(), "*/*", deadline) {
            Ok(reply) if (200..300).contains(&reply.status) => Ok(()),
            Ok(reply) => Err(cannot(aim, &refusal(&reply))),
            Err(failure) => Err(cannot(aim, &failure.describe())),
        }
    }

    fn send(
        &self,
        operation: Operation,
        text: &[u8],
        accept: &str,
        deadline: Deadline<'_>,
    ) -> Result<Reply, Failure> {
        let (client, parameter) = match operation {
            Operation::Query => (&self.queries, "query"),
            Operation::Update => (&self.updates, "update"),
        };
        let form = format!("{parameter}={}", percent_encode(text, NON_ALPHANUMERIC));
        let request = Request::post(client.uri())
            .header(header::CONTENT_TYPE, "application/x-www-form-urlencoded")
            .header(header::ACCEPT, accept)
            .body(form.into_bytes());
        client.send_as_it_is(request.expect("the request is well-formed"), deadline)
    }
}

fn cannot(aim: &str, why: &str) -> Unavailable {
    Unavailable(format!("the store cannot {aim}: {why}"))
}

/// Why a request of the kit's own was not served, with what the user can do about it.
fn refusal(reply: &Reply) -> String {
    let location = reply.headers.get(header::LOCATION);
    let advice = match (reply.status, location.and_then(|it| it.to_str().ok())) {
        (300..=399, Some(location)) => format!("; give the address that it points to, {location}"),
        (401, _) => "; put a user and password that it takes into each URL".to_owned(),
        _ => String::new(),
    };
    answered(reply) + &advice
}

/// The media types that may answer a question, the best first, each with its format.
fn media_types(question: &Question<'_>, requests: &Requests) -> Vec<(&'static str, &'static str)> {
    let mut media_types = requests.media_types.clone();
    if let Some(required) = question.required_format {
        media_types.retain(|it| it.0 != required.media_type);
        // The verdict reads an answer in the required format as such, whatever it is called here.
        media_types.insert(0, (required.media_type, question.model.formats()[0].name));
    }
    media_types
}

fn accept_header(question: &Question<'_>, requests: &Requests) -> String {
    let mut ranges = Vec::new();
    for (position, (media_type, _)) in media_types(question, requests).iter().enumerate() {
        ranges.push(format!("{media_type};q=0.{:02}", 99 - position));
    }
    ranges.join(", ")
}

fn result(question: &Question<'_>, requests: &Requests, reply: Reply) -> Response {
    let stated = reply.headers.get(header::CONTENT_TYPE);
    let stated = String::from_utf8_lossy(stated.map_or(&[], |it| it.as_bytes()));
    let stated = stated.split(';').next().unwrap_or_default().trim();
    let mut known = media_types(question, requests).into_iter();
    match known.find(|(media_type, _)| media_type.eq_ignore_ascii_case(stated)) {
        Some((_, format)) => question.accepted(reply.body, format, &question.base_in_memory()),
        None => Response::nonsense(format!(
            "the result has the media type `{stated}`, which was not asked for"
        )),
    }
}

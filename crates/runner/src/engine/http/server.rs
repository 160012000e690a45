//! The engine's server: started if the engine file has a command, and waited for until healthy.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use http::Request;
use serde_json::{Map, Value};

use super::client::{Client, Failure, Reply};
use crate::engine::context::Context;
use crate::engine::deadline::Deadline;
use crate::engine::process::{self, Process};
use crate::engine::wire::{self, Handshake};
use crate::engine::{Unavailable, template};
use base::lock;

const DEFAULT_URL: &str = "http://127.0.0.1:{port}";

/// How long a server may take to shut down when it is asked to.
pub(super) const EXIT_GRACE: Duration = Duration::from_secs(2);

pub(super) struct Server {
    pub client: Client,
    port: String,
    /// `None` for a server that was already running.
    process: Option<Mutex<Process>>,
}

impl Server {
    pub(super) fn start(context: &Context) -> Result<(Self, Handshake), Unavailable> {
        let config = &context.config;
        let url = config.url.as_deref().unwrap_or(DEFAULT_URL);
        let port = if url.contains("{port}") {
            free_port()?
        } else {
            port_of(url)
        }
        .to_string();
        let url = template::fill(url, &[("{port}", &port)]);
        let patience = config
            .timeout
            .max(config.start_timeout)
            .saturating_add(EXIT_GRACE);
        let client = Client::new(&url, config, patience)?;
        let mut server = Self {
            client,
            port,
            process: None,
        };
        if config.command.is_some() {
            server.spawn(context)?;
        }
        match server.wait_until_healthy(context.start_deadline()) {
            Ok(handshake) => Ok((server, handshake)),
            Err(problem) => {
                let log = server
                    .process()
                    .map(|mut process| process.kill_and_take_log());
                let cause = match &config.url {
                    Some(url) => format!("the server at {url} {problem}"),
                    None => format!("the server {problem}"),
                };
                Err(Unavailable::with_log(cause, &log.unwrap_or_default()))
            }
        }
    }

    /// The placeholders that say where the server is.
    pub(super) fn values(&self) -> [(&str, &str); 2] {
        [("{port}", &self.port), ("{url}", self.client.url())]
    }

    pub(super) fn process(&self) -> Option<MutexGuard<'_, Process>> {
        self.process.as_ref().map(lock)
    }

    fn spawn(&mut self, context: &Context) -> Result<(), Unavailable> {
        // If another server has the port already, that one would be tested in the engine's place.
        if self.health(Deadline::after(EXIT_GRACE)).is_ok() {
            return Err(Unavailable(format!(
                "another server already listens on port {}",
                self.port
            )));
        }
        let mut command = context.engine_command(&self.values());
        command.env("PORT", &self.port);
        let mut process = Process::spawn(command)?;
        let stdout = process.take_stdout();
        process.log.follow(stdout);
        self.process = Some(Mutex::new(process));
        Ok(())
    }

    /// The error follows "the server".
    fn wait_until_healthy(&self, deadline: Deadline<'_>) -> Result<Handshake, String> {
        let mut last = "nothing was answered".to_owned();
        let result = deadline.poll(|pause| {
            if let Some(status) = self.process().and_then(|mut process| process.exited()) {
                return Some(Err(format!(
                    "{} before it was healthy",
                    process::describe(status)
                )));
            }
            match self.health(deadline) {
                // A server that is still starting up may say so with a 5xx.
                Ok(reply) if reply.status >= 500 => last = format!("it answers {}", reply.status),
                Ok(reply) => return Some(parse_health(&reply)),
                Err(Failure::Unreachable(cause) | Failure::Broken(cause)) => {
                    if self.process.is_none() {
                        return Some(Err(format!("cannot be reached: {cause}")));
                    }
                    last = format!("{cause}; does it listen on the port in PORT?");
                }
                Err(Failure::TooLong | Failure::Stopped(_)) => {}
            }
            thread::sleep(pause);
            None
        });
        result.unwrap_or_else(|stopped| {
            Err(format!(
                "is not healthy: a 200 for GET /health {} ({last})",
                stopped.describe()
            ))
        })
    }

    fn health(&self, deadline: Deadline<'_>) -> Result<Reply, Failure> {
        let request = Request::get("/health")
            .body(Vec::new())
            .expect("the request is well-formed");
        self.client.send(&request, deadline)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(mut process) = self.process() {
            process.terminate(EXIT_GRACE);
        }
    }
}

fn parse_health(reply: &Reply) -> Result<Handshake, String> {
    let members: Map<String, Value> = wire::object(&reply.body).unwrap_or_default();
    if reply.status != 200 || members.get("status").is_none_or(|status| status != "ok") {
        let (status, body) = (reply.status, wire::excerpt(&reply.body));
        return Err(format!(
            "answers GET /health with {status} {body}, not with 200 `{{\"status\":\"ok\"}}`"
        ));
    }
    // An existing server has its own ideas of `name` and `version`, and never says `protocol`.
    if !members.contains_key("protocol") {
        return Ok(Handshake::default());
    }
    wire::object(&reply.body).map_err(|cause| format!("has a bad answer to GET /health: {cause}"))
}

fn free_port() -> Result<u16, Unavailable> {
    let address =
        TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|socket| socket.local_addr());
    address
        .map(|address| address.port())
        .map_err(|error| Unavailable(format!("cannot find a free port: {error}")))
}

fn port_of(url: &str) -> u16 {
    let named = url.parse::<http::Uri>().ok().and_then(|uri| uri.port_u16());
    named.unwrap_or(if url.starts_with("https:") { 443 } else { 80 })
}

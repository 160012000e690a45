//! An HTTP server on loopback, whose answers a test chooses.

use std::sync::{Arc, Mutex};
use std::thread;

use tiny_http::{Header, Response, Server};

#[derive(Debug, Clone)]
pub struct Seen {
    /// Method and target, such as `GET /health`.
    pub line: String,
    /// Each as `name: value`, the name in lower case.
    pub headers: Vec<String>,
    pub body: String,
}

pub enum Reply {
    With(u16, String),
    WithHeader(u16, &'static str, String, Vec<u8>),
    Never,
    Rubbish,
}

pub struct Mock {
    server: Arc<Server>,
    seen: Arc<Mutex<Vec<Seen>>>,
}

pub fn reply(status: u16, body: &str) -> Reply {
    Reply::With(status, body.to_owned())
}

impl Mock {
    /// A healthy server, which leaves all other requests to `answer`.
    pub fn new(answer: impl Fn(&Seen) -> Reply + Send + 'static) -> Self {
        Self::with_health(r#"{"status":"ok","version":7}"#, answer)
    }

    pub fn with_health(
        health: &'static str,
        answer: impl Fn(&Seen) -> Reply + Send + 'static,
    ) -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let mock = Self {
            server: Arc::clone(&server),
            seen: Arc::default(),
        };
        let log = Arc::clone(&mock.seen);
        thread::spawn(move || {
            let mut unanswered = Vec::new();
            for mut request in server.incoming_requests() {
                let seen = Seen::of(&mut request);
                let chosen = if seen.line.ends_with("/health") {
                    reply(200, health)
                } else {
                    log.lock().unwrap().push(seen.clone());
                    answer(&seen)
                };
                // The kit may have given up on the answer.
                let _ = match chosen {
                    Reply::With(status, body) => {
                        request.respond(Response::from_string(body).with_status_code(status))
                    }
                    Reply::WithHeader(status, name, value, body) => {
                        let response = Response::from_data(body).with_status_code(status);
                        request
                            .respond(response.with_header(Header::from_bytes(name, value).unwrap()))
                    }
                    Reply::Rubbish => {
                        let mut socket = request.into_writer();
                        socket
                            .write_all(b"400 rejected\r\n\r\n")
                            .and_then(|()| socket.flush())
                    }
                    Reply::Never => {
                        unanswered.push(request);
                        Ok(())
                    }
                };
            }
        });
        mock
    }

    pub fn address(&self) -> String {
        self.server.server_addr().to_string()
    }

    pub fn engine_file(&self) -> String {
        format!("url = 'http://{}'\n", self.address())
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Seen {
    fn of(request: &mut tiny_http::Request) -> Self {
        let mut body = String::new();
        request.as_reader().read_to_string(&mut body).unwrap();
        let header = |header: &Header| {
            format!(
                "{}: {}",
                header.field.to_string().to_lowercase(),
                header.value
            )
        };
        let headers = request.headers().iter().map(header).collect();
        Self {
            line: format!("{} {}", request.method(), request.url()),
            headers,
            body,
        }
    }
}

//! An HTTP server on loopback, whose answers a test chooses.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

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
    address: SocketAddr,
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
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            address: listener.local_addr().unwrap(),
            seen: Arc::default(),
        };
        let log = Arc::downgrade(&mock.seen);
        thread::spawn(move || {
            let mut unanswered = Vec::new();
            for mut socket in listener.incoming().flatten() {
                let Some(log) = log.upgrade() else { break };
                let Ok(seen) = Seen::of(&socket) else {
                    continue;
                };
                let chosen = if seen.line.ends_with("/health") {
                    reply(200, health)
                } else {
                    log.lock().unwrap().push(seen.clone());
                    answer(&seen)
                };
                let message = |status: u16, header: &str, body: &[u8]| {
                    let head = format!(
                        "HTTP/1.1 {status} \r\nconnection: close\r\ncontent-length: {}\r\n{header}\r\n",
                        body.len()
                    );
                    let has_body = !seen.line.starts_with("HEAD ");
                    [head.as_bytes(), if has_body { body } else { b"" }].concat()
                };
                // The kit may have given up on the answer.
                let _ = socket.write_all(&match chosen {
                    Reply::With(status, body) => {
                        message(status, "content-type: text/plain\r\n", body.as_bytes())
                    }
                    Reply::WithHeader(status, name, value, body) => {
                        message(status, &format!("{name}: {value}\r\n"), &body)
                    }
                    Reply::Rubbish => b"400 rejected\r\n\r\n".to_vec(),
                    Reply::Never => {
                        unanswered.push(socket);
                        continue;
                    }
                });
            }
        });
        mock
    }

    pub fn address(&self) -> String {
        self.address.to_string()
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
        // The next connection finds the log gone, and ends the server.
        self.seen = Arc::default();
        let _ = TcpStream::connect(self.address);
    }
}

impl Seen {
    fn of(socket: &TcpStream) -> io::Result<Self> {
        let mut reader = BufReader::new(socket);
        let mut lines = reader
            .by_ref()
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty());
        let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)?;
        let header = |line: String| {
            let (name, value) = line.split_once(':')?;
            Some(format!("{}: {}", name.to_lowercase(), value.trim()))
        };
        let mut seen = Self {
            line: first.trim_end_matches(" HTTP/1.1").to_owned(),
            headers: lines.filter_map(header).collect(),
            body: String::new(),
        };
        let length = seen
            .header("content-length")
            .map_or(0, |it| it.parse().unwrap());
        reader.take(length).read_to_string(&mut seen.body)?;
        Ok(seen)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find_map(|it| it.strip_prefix(name)?.strip_prefix(": "))
    }
}

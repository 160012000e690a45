//! One HTTP exchange, bounded in time and size.

use std::io::Read;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use base::lock;
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use flate2::read::MultiGzDecoder;
use http::{HeaderMap, HeaderValue, Request, StatusCode, Uri, header};
use percent_encoding::percent_decode_str;

use super::proxy;
use crate::engine::deadline::{Deadline, Stopped};
use crate::engine::{Config, Unavailable};

pub(super) struct Client {
    agent: ureq::Agent,
    /// The engine's URL, without a slash at its end.
    url: String,
    /// The same as it was given.
    uri: Uri,
    authorization: Option<HeaderValue>,
    limit: usize,
    /// Where the reply will come to the last request that was not waited for.
    abandoned: Mutex<Option<mpsc::Receiver<Result<Reply, Failure>>>>,
}

pub(super) struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

pub(super) enum Failure {
    /// Nothing listens or the proxy refuses, so the engine has not seen the request.
    Unreachable(String),
    /// The connection broke, or what came back is not HTTP.
    Broken(String),
    TooLong,
    Stopped(Stopped),
}

impl Failure {
    pub(super) fn describe(self) -> String {
        match self {
            Self::Unreachable(cause) => format!("it cannot be reached: {cause}"),
            Self::Broken(cause) => format!("no answer came: {cause}"),
            Self::TooLong => "its answer is too long".to_owned(),
            Self::Stopped(stopped) => format!("its answer {}", stopped.describe()),
        }
    }
}

impl Client {
    /// `patience` ends a request that nobody waits for any more.
    pub(super) fn new(url: &str, engine: &Config, patience: Duration) -> Result<Self, Unavailable> {
        let uri: Uri = url
            .parse()
            .map_err(|error| Unavailable(format!("{url} is not a URL: {error}")))?;
        if cfg!(not(feature = "tls")) && uri.scheme_str() == Some("https") {
            return Err(Unavailable(
                "this cxtm was built without its feature `tls`".to_owned(),
            ));
        }
        let config = ureq::Agent::config_builder();
        #[cfg(feature = "tls")]
        let config = config.tls_config(super::tls::trusting(
            engine.certificate_authority.as_deref(),
        )?);
        let config = config
            .http_status_as_error(false)
            .max_redirects(0)
            .allow_non_standard_methods(true)
            // A kept connection that the server has closed would fail the next, innocent case.
            .max_idle_connections(0)
            .user_agent(concat!("cxtm/", env!("CARGO_PKG_VERSION")))
            .accept_encoding("gzip")
            .proxy(proxy::for_url(&uri)?)
            .timeout_global(Some(patience));
        let url = url.trim_end_matches('/').to_owned();
        Ok(Self {
            agent: config.build().into(),
            url,
            authorization: authorization(&uri),
            uri,
            limit: engine.max_output,
            abandoned: Mutex::default(),
        })
    }

    pub(super) fn url(&self) -> &str {
        &self.url
    }

    pub(super) fn uri(&self) -> &Uri {
        &self.uri
    }

    /// Sends a request whose URI is a path. Only that path is used, so it cannot choose the host.
    pub(super) fn send(
        &self,
        request: &Request<Vec<u8>>,
        deadline: Deadline<'_>,
    ) -> Result<Reply, Failure> {
        let path = request
            .uri()
            .path_and_query()
            .map_or("/", |path| path.as_str());
        let uri = format!("{}/{}", self.url, path.strip_prefix('/').unwrap_or(path));
        let mut request = request.clone();
        *request.uri_mut() = uri
            .parse()
            .map_err(|error| Failure::Broken(format!("{error}")))?;
        self.send_as_it_is(request, deadline)
    }

    pub(super) fn send_as_it_is(
        &self,
        mut request: Request<Vec<u8>>,
        deadline: Deadline<'_>,
    ) -> Result<Reply, Failure> {
        if let Some(value) = self.authorization.clone() {
            // A case's own header wins, and a map that is full has no room for another.
            let entry = request.headers_mut().try_entry(header::AUTHORIZATION);
            let _ = entry.map(|entry| entry.or_try_insert(value).is_ok());
        }

        // A request cannot be cancelled, so it gets a thread that can be left behind.
        let (sender, result) = mpsc::channel();
        let (agent, limit) = (self.agent.clone(), self.limit);
        thread::spawn(move || sender.send(exchange(&agent, request, limit)).is_ok());
        match deadline.receive(&result, || false) {
            Ok(Some(result)) => result,
            Ok(None) => Err(Failure::Broken("the HTTP client failed".to_owned())),
            Err(stopped) => {
                *lock(&self.abandoned) = Some(result);
                Err(Failure::Stopped(stopped))
            }
        }
    }

    /// Gives the server time to finish the last request that timed out or was interrupted.
    pub(super) fn wait_for_abandoned(&self, deadline: Deadline<'_>) {
        lock(&self.abandoned).take_if(|reply| deadline.receive(reply, || false).is_ok());
    }
}

fn exchange(
    agent: &ureq::Agent,
    request: Request<Vec<u8>>,
    limit: usize,
) -> Result<Reply, Failure> {
    let is_bare =
        request.body().is_empty() && !["POST", "PUT", "PATCH"].contains(&request.method().as_str());
    let response = if is_bare {
        agent.run(request.map(drop))
    } else {
        agent.run(request)
    };
    let (head, body) = response.map_err(classify)?.into_parts();
    // This status is the proxy's own, and must not pass for the engine's rejection of a case.
    if head.status == StatusCode::PROXY_AUTHENTICATION_REQUIRED && agent.config().proxy().is_some()
    {
        return Err(Failure::Unreachable(format!(
            "the proxy answered {}",
            head.status
        )));
    }
    let mut bytes = read_within(body.into_reader(), limit)?;
    // A reply without a body, as to HEAD, may still name the encoding that one would have.
    let encoding = head.headers.get(header::CONTENT_ENCODING);
    if !bytes.is_empty() && encoding.is_some_and(|it| it.as_bytes().eq_ignore_ascii_case(b"gzip")) {
        bytes = read_within(MultiGzDecoder::new(&bytes[..]), limit)?;
    }
    Ok(Reply {
        status: head.status.as_u16(),
        headers: head.headers,
        body: bytes,
    })
}

fn read_within(body: impl Read, limit: usize) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let mut bounded = body.take((limit as u64).saturating_add(1));
    match bounded.read_to_end(&mut bytes) {
        Err(error) => Err(Failure::Broken(error.to_string())),
        Ok(length) if length > limit => Err(Failure::TooLong),
        Ok(_) => Ok(bytes),
    }
}

fn classify(error: ureq::Error) -> Failure {
    use std::io::ErrorKind::{ConnectionRefused, HostUnreachable, NetworkUnreachable};
    match error {
        ureq::Error::Io(error)
            if matches!(
                error.kind(),
                ConnectionRefused | HostUnreachable | NetworkUnreachable
            ) =>
        {
            Failure::Unreachable(error.kind().to_string())
        }
        ureq::Error::HostNotFound | ureq::Error::ConnectionFailed => {
            Failure::Unreachable(error.to_string())
        }
        ureq::Error::Io(error) => Failure::Broken(error.to_string()),
        _ => Failure::Broken(error.to_string()),
    }
}

/// The URL's user and password, which the HTTP client would send without decoding them.
fn authorization(url: &Uri) -> Option<HeaderValue> {
    let (credentials, _) = url.authority()?.as_str().rsplit_once('@')?;
    let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
    let decoded = Vec::from_iter(percent_decode_str(&format!("{user}:{password}")));
    format!("Basic {}", STANDARD.encode(decoded)).parse().ok()
}

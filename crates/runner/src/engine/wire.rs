//! The messages of the JSON-lines and HTTP protocols, for both ends.
//!
//! Members that are not known are ignored, so that either end can gain some within a version.

use std::collections::BTreeMap;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{Config, Description, Stage, Unavailable};
use base::text::without_bom;
use model::{FIRST_INPUT, Given, Question, Rejection};

pub const PROTOCOL: u32 = 1;

/// Where a server takes a [`PostedCase`].
pub const CASE_PATH: &str = "/case";

/// The most characters of an engine's message that are kept.
const MESSAGE_LIMIT: usize = 4000;

/// A larger input reaches an engine faster as a file.
const LARGEST_INLINE: usize = 1 << 20;

/// The byte that starts a mark in standard error: ASCII's record separator.
pub(super) const MARK_START: u8 = 0x1E;

/// The first line of a long-lived process, and the body of `GET /health`.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Handshake {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    pub protocol: Option<u32>,
    pub name: Option<String>,
    pub version: Option<String>,
    pub syntaxes: Option<Vec<String>>,
    pub emits: Option<String>,
    /// Whether the process takes inputs in the request, and several requests at a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inline: Option<bool>,
}

/// A case for a long-lived process.
#[derive(Serialize, Deserialize)]
pub struct LineRequest {
    pub id: u64,
    pub syntax: String,
    pub path: String,
    pub base: String,
    /// The path of a file that lists the named inputs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<String>,
}

/// A case that needs no file, unless the process answers [`Status::NeedsPath`].
#[derive(Serialize)]
pub(super) struct InlineRequest<'a> {
    id: u64,
    syntax: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    base: Option<&'a str>,
    /// The name of the first input.
    first: &'a str,
    texts: BTreeMap<&'a str, &'a str>,
    /// The inputs that are not UTF-8.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    bytes: BTreeMap<&'a str, Base64>,
}

#[derive(Serialize, Deserialize)]
pub struct LineReply {
    pub id: u64,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(rename = "outputBase64", skip_serializing_if = "Option::is_none")]
    pub output_base64: Option<Base64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Accepted,
    Rejected,
    Unsupported,
    Crashed,
    /// This is no answer yet: the process wants the files of a request that had no `path`.
    NeedsPath,
}

/// The body of `POST /case`.
#[derive(Serialize, Deserialize)]
pub struct PostedCase {
    pub protocol: u32,
    pub syntax: String,
    pub name: String,
    pub base: String,
    pub input: Base64,
    #[serde(default)]
    pub files: BTreeMap<String, Base64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub inputs: BTreeMap<String, Vec<PostedInput>>,
}

/// A named input, or one of the files of a folder.
#[derive(Serialize, Deserialize)]
pub struct PostedInput {
    pub name: String,
    pub base: String,
    pub content: Base64,
}

/// The body of a 400 or 415, or the output of a command that rejects.
#[derive(Serialize, Deserialize)]
pub struct Refusal {
    pub error: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
}

pub struct Base64(pub Vec<u8>);

impl Handshake {
    /// Completes the description. The engine file may narrow the claim, never contradict it.
    pub(super) fn complete(
        &self,
        description: &mut Description,
        config: &Config,
    ) -> Result<(), Unavailable> {
        if let Some(protocol) = self.protocol.filter(|&protocol| protocol != PROTOCOL) {
            return Err(Unavailable(format!(
                "the engine speaks protocol {protocol}, and this cxtm speaks protocol {PROTOCOL}"
            )));
        }
        let contradiction = |key: &str, file: &str, engine: &str| {
            Unavailable(format!(
                "the engine file has {key} = {file:?}, but the engine says {engine:?}; \
                 correct the file or leave the key out"
            ))
        };
        let emits = self
            .emits
            .as_ref()
            .map(|name| config.models.format(name))
            .transpose();
        let emits = emits
            .map_err(|error| Unavailable(format!("in the engine's handshake, {error}")))?
            .map(|format| format.name);
        if let (Some(file), Some(engine)) = (config.emits, emits)
            && file != engine
        {
            return Err(contradiction("emits", file, engine));
        }
        let identity = &mut description.identity;
        if let (Some(file), Some(engine)) = (&identity.version, &self.version)
            && file != engine
        {
            return Err(contradiction("version", file, engine));
        }
        identity.reported_name.clone_from(&self.name);
        identity.reported_version.clone_from(&self.version);
        identity.version = identity.version.take().or_else(|| self.version.clone());
        description.emits = emits.unwrap_or(description.emits);
        if let Some(offered) = &self.syntaxes {
            let claimed = description.syntaxes.get_or_insert_with(|| offered.clone());
            claimed.retain(|syntax| offered.contains(syntax));
        }
        Ok(())
    }
}

impl LineRequest {
    pub(super) fn new(
        id: u64,
        question: &Question<'_>,
        stage: &Stage,
    ) -> Result<Self, Unavailable> {
        let has_names = !question.inputs.is_empty();
        Ok(Self {
            id,
            syntax: question.syntax.to_owned(),
            path: stage.path().to_owned(),
            base: stage.base().to_owned(),
            inputs: has_names.then(|| stage.write_index()).transpose()?,
        })
    }
}

impl<'a> InlineRequest<'a> {
    pub(super) fn new(id: u64, question: &'a Question<'_>) -> Self {
        let first = question.inputs.first().map_or(FIRST_INPUT, |it| &it.name);
        let mut request = Self {
            id,
            syntax: question.syntax,
            base: question.base,
            first,
            texts: BTreeMap::new(),
            bytes: BTreeMap::new(),
        };
        request.add(first, question.content);
        // Of several inputs with one name, the name stands for the first.
        let mut names = vec![first];
        for input in question.inputs {
            if names.contains(&&*input.name) {
                continue;
            }
            names.push(&input.name);
            if let Given::File(_, content) = &input.content {
                request.add(&input.name, content);
            }
        }
        request
    }

    fn add(&mut self, name: &'a str, content: &'a [u8]) {
        if content.len() > LARGEST_INLINE {
            return;
        }
        if let Ok(text) = str::from_utf8(content) {
            self.texts.insert(name, text);
        } else {
            self.bytes.insert(name, Base64(content.to_vec()));
        }
    }
}

impl Refusal {
    pub fn parse(body: &[u8]) -> Option<Self> {
        object(body).ok()
    }

    pub fn message(&self) -> String {
        let message = match &self.details {
            None => self.error.clone(),
            Some(Value::String(details)) if details.is_empty() => self.error.clone(),
            Some(Value::String(details)) => format!("{}: {details}", self.error),
            Some(details) => format!("{}: {details}", self.error),
        };
        shorten(&message, MESSAGE_LIMIT)
    }
}

impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Self {
        let message = refusal.message();
        let check = refusal.check.filter(|check| !check.is_empty());
        Self {
            message,
            check: check.map(|check| shorten(&check, 100)),
        }
    }
}

impl Serialize for Base64 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Base64 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let bytes = STANDARD.decode(text);
        bytes
            .map(Self)
            .map_err(|error| serde::de::Error::custom(format!("bad base64: {error}")))
    }
}

/// Parses a message. Serde alone would also take an array of the members' values.
pub fn object<T: serde::de::DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    let json = without_bom(json);
    if !json.trim_ascii_start().starts_with(b"{") {
        return Err("it is not a JSON object".to_owned());
    }
    serde_json::from_slice(json).map_err(|error| shorten(&error.to_string(), 200))
}

pub fn to_json(message: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("messages have string keys only")
}

pub fn to_line(message: &impl Serialize) -> Vec<u8> {
    let mut line = to_json(message);
    line.push(b'\n');
    line
}

/// The id of the request whose log ends with this line, if the line is such a mark.
pub(super) fn marked_id(line: &[u8]) -> Option<u64> {
    let id = line.strip_prefix(&[MARK_START])?.strip_prefix(b"cxtm ")?;
    str::from_utf8(id.trim_ascii_end()).ok()?.parse().ok()
}

/// The start of something that an engine sent, to be shown in a message.
pub fn excerpt(bytes: &[u8]) -> String {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1000)]);
    let mut shown = shorten(start.trim(), 200);
    // Redaction looks for what is left of a secret beside this mark.
    if bytes.len() > 1000 && !shown.ends_with('…') {
        shown.push('…');
    }
    format!("`{shown}`")
}

fn shorten(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

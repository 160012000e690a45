//! The readers and `cxtm canon`, beyond what the suites' cases can show.

mod bad_input;
mod command;
mod files;
mod fuzzed;
mod lenient;
mod messages;

use std::io::Write;

use cxtm::canon::Locator;
use cxtm::syntax::{Parsed, ReadError, Reader, Syntax};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::{Folder, Run};

const XTM_1: &str = "<topicMap xmlns='http://www.topicmaps.org/xtm/1.0/' xmlns:xlink='http://www.w3.org/1999/xlink'>";
const XTM_2: &str = "<topicMap xmlns='http://www.topicmaps.org/xtm/' version='2.1'>";

fn read(bytes: impl Into<Vec<u8>>, syntax: Syntax) -> Result<Parsed, ReadError> {
    Reader::new().read(bytes, &Locator::new("file:///nowhere/map").unwrap(), syntax)
}

fn canonical(bytes: impl Into<Vec<u8>>, syntax: Syntax) -> String {
    let parsed = read(bytes, syntax).unwrap();
    String::from_utf8(parsed.map.canonicalize(&parsed.base).to_bytes()).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

impl Folder {
    fn canon(&self, arguments: &str) -> Run {
        self.cxtm(&format!("canon {arguments}"))
    }
}

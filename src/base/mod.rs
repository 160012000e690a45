//! What every other module may use: files, text, diagnostics, digests and limits.

pub(crate) mod ahead;
pub(crate) mod byte_diff;
mod cancel;
pub(crate) mod chars;
pub(crate) mod decode;
mod diagnostic;
mod digest;
pub(crate) mod fault;
pub(crate) mod files;
pub(crate) mod limits;
mod outputs;
pub(crate) mod text;
pub(crate) mod toml_file;

pub(crate) use cancel::{Cancel, Interrupted};
pub use diagnostic::{Diagnostic, ReadError, Reason};
pub(crate) use digest::Digest;
pub use limits::Limits;
pub(crate) use outputs::Outputs;

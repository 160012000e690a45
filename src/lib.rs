//! A conformance kit for Topic Maps and other formats.
//!
//! Most people want the `cxtm` command. This library is for Rust programs:
//!
//! - [`harness`] runs the suites against an engine from `cargo test`;
//! - [`syntax`] reads every Topic Maps syntax into a [`canon::TopicMap`];
//! - [`tmcl`] validates a map against a schema;
//! - [`canon`] is the model and its canonical form, also published alone as `cxtm-canon`.

pub use canon;

#[doc(hidden)]
pub mod cli;
pub mod harness;
pub mod syntax;
pub mod tmcl;

mod audit;
mod doctor;
mod engine;
mod explain;
mod files;
mod generate;
mod model;
mod record;
mod report;
mod run;
mod shrink;
mod suite;
mod text;
mod value;

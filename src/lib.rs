//! A conformance kit for Topic Maps and other formats.
//!
//! Most people want the `cxtm` command. This library is for Rust programs:
//!
//! - [`harness`] runs the suites against an engine from `cargo test`;
//! - [`syntax`] reads every Topic Maps syntax into a [`canon::TopicMap`];
//! - [`tmcl`] validates a map against a schema;
//! - [`canon`] is the model and its canonical form, also published alone as `cxtm-canon`.
//!
//! The default features `server` and `tls` are for the command. A test needs neither.

// Helpers that only the server uses are not marked one by one.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

pub use canon;

#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod fuzzing;
pub mod harness;
pub use models::topic_maps::{syntax, tmcl};

mod audit;
mod base;
mod catalog;
mod doctor;
mod engine;
mod model;
mod models;
mod record;
mod report;
mod run;
mod shrink;
mod suite;
mod w3c;
#[cfg(feature = "server")]
mod web;
mod xml;

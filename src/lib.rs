//! A conformance kit for Topic Maps and other formats.
//!
//! Most people want the `cxtm` command. This library is for Rust programs:
//!
//! - [`harness`] runs the suites against an engine from `cargo test`;
//! - [`syntax`] reads every Topic Maps syntax into a [`canon::TopicMap`];
//! - [`tmcl`] validates a map against a schema;
//! - [`canon`] is the model and its canonical form, also published alone as `cxtm-canon`.
//!
//! The default features build the command. A test needs none of them to compare values or text.
//! The feature `topic-maps` adds that model, the built-in suites, `syntax` and `tmcl`. The feature
//! `rdf` adds that model, W3C manifests and EARL reports. The feature `write-known-failures` lets
//! the harness rewrite a list of known failures, and `trials` lets it make a test of each case.

// Helpers that only the command or its server uses are not marked one by one.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

pub use canon;
#[cfg(feature = "topic-maps")]
pub use topic_maps::{syntax, tmcl};

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(all(feature = "topic-maps", feature = "rdf"))]
#[doc(hidden)]
pub mod fuzzing;
pub mod harness;

#[cfg(feature = "cli")]
mod adapter;
mod catalog;
#[cfg(feature = "cli")]
mod doctor;
#[cfg(feature = "topic-maps")]
mod editions;
mod failed_in;
mod fetched;
mod location;
#[cfg(feature = "cli")]
mod shrink;
#[cfg(test)]
mod toy;
#[cfg(feature = "server")]
mod web;

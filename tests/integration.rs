//! Tests of the command and of the public library. They are one program, so that the kit is linked
//! once. `cargo test --test integration engines::` runs one module.

#[cfg(unix)]
mod docs;
#[cfg(unix)]
mod engines;
mod growth;
#[cfg(unix)]
mod jsonql;
#[path = "formats/program.rs"]
mod program;
#[cfg(unix)]
mod rdf;
mod readers;
#[cfg(unix)]
mod reports;
mod runner;
mod support;
mod tmcl;
#[cfg(unix)]
mod values;
#[cfg(all(unix, feature = "server"))]
mod web;
mod writers;

//! Reports, audits and `diff`, through the command line. The sample engine is a shell script.
#![cfg(unix)]

mod claims;
mod compare;
mod cxtm_reader;
mod diff;
mod earl;
mod formats;
mod saved_runs;
mod support;

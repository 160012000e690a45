//! Engines outside the process, well-behaved and not: `sh` scripts and servers on loopback.

#![cfg(unix)]

mod command;
mod engine_files;
mod http;
mod json_lines;
mod mock;
mod reference;
mod requests;
mod support;
mod wiring;
